"""Reads the values that `--input` names, and matches them to a model's inputs."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from conformance import limits
from conformance.errors import UsageError
from conformance.formats.signature import Port, Signature
from conformance.model import Array, format_shape

FORMS = "NAME=FILE.npy, FILE.npz or a folder of samples"
MOST_LISTED = 8


class Source(NamedTuple):
    """A Source is a .npy or .npz file. `name` is the input that the user says it is for."""

    path: Path
    name: str = ""


class Sample(NamedTuple):
    """A Sample has the files for one call. It has a `name` if it is one of a folder's."""

    name: str
    sources: tuple[Source, ...]


class Given(NamedTuple):
    """Given is one array of a sample. Without a `name`, its `place` in the file finds its input."""

    name: str
    place: tuple[int, int]
    """Its position among the file's arrays, and their number."""
    value: Array
    path: Path


def find_samples(texts: Sequence[str], signatures: Sequence[Signature]) -> list[Sample]:
    """Returns a sample for each entry of the folders. A file that is named goes into every one."""
    names = {it for each in signatures for port in each.inputs for it in (port.name, port.tensor)}
    shared: list[Source] = []
    folders: dict[Path, list[Sample]] = {}
    for source in (_source(text, names) for text in texts):
        if source.path.is_dir():
            found = _samples_in(source, names)
            if found[0].name:
                folders[source.path] = found
            else:
                shared += found[0].sources
        else:
            shared.append(source)
    if len({len(each) for each in folders.values()}) > 1:
        counts = ", ".join(f"{path} has {len(each)}" for path, each in folders.items())
        raise UsageError(f"the folders must hold the same number of samples, but {counts}")
    rows = zip(*folders.values(), strict=True)
    return [
        Sample(row[0].name, (*(source for each in row for source in each.sources), *shared))
        for row in rows
    ] or [Sample("", tuple(shared))]


def _source(text: str, names: Iterable[str]) -> Source:
    """Splits an option's value. An input's name and a path may both hold an equals sign."""
    name = max((each for each in names if text.startswith(f"{each}=")), key=len, default="")
    if not name and "=" in text and not _exists(Path(text)):
        name = text.partition("=")[0]
    file = text.removeprefix(f"{name}=") if name else text
    if not file:
        raise UsageError(f"--input takes {FORMS}, as in image=cat.npy, not {text!r}")
    path = Path(file).expanduser() if file.startswith("~/") else Path(file)
    if not _exists(path):
        raise UsageError(f"can't read {file}: no such file or folder; --input takes {FORMS}")
    return Source(path, name)


def _exists(path: Path) -> bool:
    with _reading(path):
        return path.exists()


def _samples_in(folder: Source, names: set[str]) -> list[Sample]:
    """Lists a folder's samples. It is one sample itself if its files are named after inputs."""
    entries = _entries(folder.path)
    files = [each for each in entries if each.suffix.lower() in (".npy", ".npz") and each.is_file()]
    if files and not folder.name and all(_is_named_array(each, names) for each in files):
        return [Sample("", tuple(Source(each, each.stem) for each in files))]
    found = [Sample(each.name, (Source(each, folder.name),)) for each in files]
    for inner in () if found else filter(Path.is_dir, entries):
        arrays = [each for each in _entries(inner) if each.suffix.lower() in (".npy", ".npz")]
        named = [it for it in arrays if it.suffix.lower() == ".npy" and len(arrays) > 1]
        sources = (
            Source(it, it.stem if it in named or it.stem in names else folder.name) for it in arrays
        )
        found += [Sample(inner.name, tuple(sources))] * bool(arrays)
    if not found:
        raise UsageError(
            f"{folder.path} holds no .npy or .npz file; save each sample, as your app prepares it "
            "for the model, with numpy.save or numpy.savez"
        )
    return [each._replace(name=each.name.encode(errors="replace").decode()) for each in found]


def _is_named_array(path: Path, names: set[str]) -> bool:
    return path.suffix.lower() == ".npy" and path.stem in names


def _entries(folder: Path) -> list[Path]:
    """Lists a folder in the order that people expect, with 2 before 10, and no hidden entries."""

    def key(path: Path) -> list[object]:
        parts = re.split("([0-9]+)", path.name.casefold())
        return [[int(part) if at % 2 else part for at, part in enumerate(parts)], path.name]

    with _reading(folder):
        visible = (each for each in folder.iterdir() if not each.name.startswith((".", "__MACOSX")))
        return sorted(visible, key=key)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"can't read {path}: {error.strerror or error}") from None
    except limits.LimitError as error:
        raise UsageError(str(error)) from None
    except Exception as error:  # numpy's and zipfile's parsers raise errors of many kinds.
        raise UsageError(
            f"{path} isn't a whole .npy or .npz file of numbers ({error}); "
            "write it with numpy.save or numpy.savez"
        ) from None


def _arrays(source: Source) -> list[Given]:
    path = source.path
    with _reading(path):
        with path.open("rb") as file:
            is_archive = file.read(2) == b"PK"
        if is_archive:
            with zipfile.ZipFile(path) as archive:
                limits.CASE_BYTES.check(sum(it.file_size for it in archive.infolist()), str(path))
            with np.load(path) as loaded:
                arrays = {name: loaded[name] for name in loaded}
        else:
            arrays = {"": np.lib.format.open_memmap(path, mode="r")}
            limits.CASE_BYTES.check(arrays[""].nbytes, str(path))
        arrays = {
            k: np.array(it, it.dtype.newbyteorder("="), order="C") for k, it in arrays.items()
        }
    if source.name and len(arrays) == 1:
        arrays = dict.fromkeys([source.name], *arrays.values())
    elif source.name:
        arrays = {name: value for name, value in arrays.items() if name == source.name}
    if not arrays:
        raise UsageError(f"{path} holds no array{source.name and f' called {source.name}'}")
    return [
        Given(re.sub(r"^arr_\d+$", "", name), (at, len(arrays)), value, path)
        for at, (name, value) in enumerate(arrays.items())
    ]


def read_sample(sample: Sample, signatures: Sequence[Signature]) -> list[dict[str, Array]]:
    """Returns the sample's values for each signature, by their ports' names.

    A value goes to every signature with an input that takes it. If none does, the error says what
    the model wants.
    """
    found: list[dict[str, Array]] = [{} for _ in signatures]
    for given in (each for source in sample.sources for each in _arrays(source)):
        meant = {at: port for at, it in enumerate(signatures) if (port := _port_for(given, it))}
        if not meant:
            raise UsageError(f"{given.path}: {_unknown(given)}. {_wants(signatures)}")
        takers = {at: port for at, port in meant.items() if port.takes(given.value)}
        if not takers:
            raise UsageError(f"{given.path}: {_misfit(meant.values(), given.value)}")
        for at, port in takers.items():
            if port.name in found[at]:
                raise UsageError(f"--input gives {port.name} twice")
            found[at][port.name] = given.value
    return found


def _port_for(given: Given, signature: Signature) -> Port | None:
    """Finds an array's input by its name, by its place, or as the only one that can take it."""
    ports, (at, count) = signature.inputs, given.place
    if given.name:
        named = [port for port in ports if port.name == given.name]
        return next(iter(named or [port for port in ports if port.tensor == given.name]), None)
    if count == len(ports):
        return ports[at]
    named = [port for port in ports if given.path.stem in (port.name, port.tensor)]
    takers = named or [port for port in ports if port.takes(given.value)]
    return takers[0] if len(takers) == count == 1 else None


def _unknown(given: Given) -> str:
    if given.name:
        return f"the model has no input called {given.name}"
    return (
        f"no one input is meant by its {_declaration(given.value)}; "
        "name it, as in --input NAME=FILE.npy or numpy.savez(FILE, NAME=values)"
    )


def _wants(signatures: Sequence[Signature]) -> str:
    sentences = []
    for signature in signatures:
        ports = [f"{port.name} ({port.declaration})" for port in signature.inputs]
        ports[MOST_LISTED:] = [f"and {len(ports) - MOST_LISTED} more"] * (len(ports) > MOST_LISTED)
        who = f"The signature {signature.name}" if len(signatures) > 1 else "The model"
        sentences.append(f"{who} takes {', '.join(ports) or 'no input'}.")
    return " ".join(sentences)


def _declaration(value: Array) -> str:
    return f"{value.dtype.name} {format_shape(value.shape)}"


def _misfit(ports: Iterable[Port], value: Array) -> str:
    wanted: Mapping[str, Port] = {port.declaration: port for port in ports}
    port = next(iter(wanted.values()))
    message = f"the input {port.name} must be {' or '.join(wanted)}, not {_declaration(value)}"
    return "; ".join([message, *_advice(port, value)])


def _advice(port: Port, value: Array) -> Iterator[str]:
    if port.scale and value.dtype.kind == "f":
        yield f"quantize it as round(x / {port.scale:.9g}) + {port.zero_point}"
    elif value.dtype != port.dtype and port.dtype.kind != "O":
        yield f'convert it with astype("{port.dtype.name}")'
    if port.takes_shape(value.shape):
        return
    if port.takes_shape((1, *value.shape)):
        yield "add the batch dimension"
    elif value.ndim and port.takes_shape((1, *value.shape[1:])):
        yield "save each sample as a file of its own, and name their folder"
    elif value.ndim == 4 and port.takes_shape(np.moveaxis(value, 1, 3).shape):
        yield "put the channels last"
    elif value.ndim == 4 and port.takes_shape(np.moveaxis(value, 3, 1).shape):
        yield "put the channels after the batch"
