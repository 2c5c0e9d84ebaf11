"""Turns a user's model and its inputs into calls, and each call into the layers that it runs."""

from collections.abc import Sequence
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path

from conformance.check.calls import Call, Stream, Values
from conformance.check.samples import Sample, find_samples, read_sample
from conformance.check.state import find_links
from conformance.errors import UsageError
from conformance.formats.errors import FormatError
from conformance.formats.network import Network
from conformance.formats.signature import Signature
from conformance.model import LITERT_ONLY
from conformance.phrases import one_of
from conformance.targets.protocol import Target

READERS = {".tflite": "tflite", ".lite": "tflite", ".onnx": "onnx", ".prototxt": "onnx"}
"""This maps a file's ending to the package in `formats` that reads it."""
KEPT_NETWORKS = 3


class ModelFile:
    """A ModelFile is a user's model with the `calls` to check. Bad input raises UsageError.

    `inputs`, `signatures` and `states` are the values of `--input`, `--signature` and `--state`.
    `relaxed` lets float32 be computed in float16.
    """

    def __init__(
        self,
        path: Path,
        inputs: Sequence[str],
        seed: int,
        *,
        relaxed: bool,
        signatures: Sequence[str] = (),
        states: Sequence[str] = (),
    ) -> None:
        if not path.exists():
            raise UsageError(f"{path}: no such file")
        if path.suffix.lower() not in READERS:
            raise UsageError(f"{path}: a model is a file that ends in {one_of(READERS)}")
        self.name = path.name.encode(errors="replace").decode()
        self._path, self._seed, self.relaxed = path, seed, relaxed
        self.format = READERS[path.suffix.lower()]
        self._reader = import_module(f"conformance.formats.{self.format}")
        try:
            self._signatures = _chosen(self._reader.read_signatures(path), signatures)
        except FormatError as error:
            raise UsageError(f"{path}: {error}") from None
        self._streams = self._plan(inputs, states)
        self.calls = [call for each in self._streams.values() for call in each.calls]
        self.network = lru_cache(KEPT_NETWORKS)(self._network)
        """Returns the layers of a call, as they are converted for a feature level."""

    def describe_inputs(self) -> list[str]:
        """Says where the inputs come from. Open sizes are known once a call has been traced."""
        return [sentence for each in self._streams.values() for sentence in each.describe()]

    def signature(self, call: Call) -> Signature:
        return self._streams[call.signature].signature

    def file_for(self, call: Call) -> bytes:
        """Returns the user's .tflite file, set up for a call's signature and its inputs' shapes."""
        from conformance.formats.tflite.patching import calling  # It needs an extra.

        shapes = self.network(call, LITERT_ONLY).input_shapes
        return calling(self._path.read_bytes(), self.signature(call).subgraph, shapes)

    def nodes_left(self, target: Target, call: Call, timeout: float) -> set[int] | None:
        """Asks a LiteRT target which of a call's nodes stay on its CPU, as `Target.nodes_left`."""
        if self.format != "tflite":
            return None
        shapes = self.network(call, LITERT_ONLY).input_shapes
        return target.nodes_left(self.file_for(call), shapes, timeout)

    def _plan(self, inputs: Sequence[str], states: Sequence[str]) -> dict[str, Stream]:
        """Reads every sample once, so that a mistake shows before any phone is opened."""
        signatures, streams = self._signatures, {}
        samples = find_samples(inputs, signatures)
        names = {each: list(map(frozenset, read_sample(each, signatures))) for each in samples}
        for at, links in enumerate(find_links(states, signatures)):
            signature, read = signatures[at], partial(self._read, at)
            own = {sample: given[at] for sample, given in names.items() if given[at]}
            prefix = signature.name if len(signatures) > 1 else ""
            streams[signature.name] = Stream(signature, own, read, links, self._seed, prefix)
        return streams

    def _read(self, signature: int, sample: Sample) -> Values:
        return read_sample(sample, self._signatures)[signature]

    def _network(self, call: Call, level: int) -> Network:
        stream = self._streams[call.signature]
        try:
            return stream.network(call, level, partial(self._trace, stream.signature))
        except FormatError as error:
            raise UsageError(f"{self._path}{call.label and f', {call}'}: {error}") from None

    def _trace(
        self, called: Signature, inputs: Values, level: int, state: Values | None
    ) -> Network:
        more = {"subgraph": called.subgraph, "state": state} if self.format == "tflite" else {}
        network: Network = self._reader.read_network(
            self._path, inputs, feature_level=level, seed=self._seed, **more
        )
        return network


def _chosen(signatures: Sequence[Signature], names: Sequence[str]) -> list[Signature]:
    by_name = {each.name: each for each in signatures}
    for name in (name for name in names if name not in by_name):
        if not any(by_name):
            raise FormatError("it has no signatures, so leave out --signature")
        raise FormatError(f"it has no signature called {name}; use {one_of(by_name)}")
    return [each for name, each in by_name.items() if name in names or not names]
