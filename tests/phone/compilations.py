"""Implements the test runtime's compilations, with their caches and bursts."""

from conformance.choices import Preference
from conformance.targets.protocol import Job, OutputBuffer, Status
from tests.phone.rules import demand, require

TOKEN_BYTES = 32
_AMPLE = OutputBuffer(2**31, 0)  # Whether a result fits is for the execution to say.


class Compilation:
    def __init__(self, caller, builder, device, *, is_pinned):
        self._caller, self.builder, self.device, self.is_pinned = caller, builder, device, is_pinned
        self.model, self.needs = builder.finished(), [builder]
        self.is_finished = self.is_from_cache = False
        self.preference = Preference.FAST_SINGLE_ANSWER
        self.token = self._cache = self.first_arguments = None
        self._answers = {}

    def setPreference(self, code):
        self._require_unfinished()
        require(code < len(Preference), "no such preference")
        self.preference = list(Preference)[code]

    def setCaching(self, folder, token):
        self._require_unfinished()
        self.token = self._caller.read(token, TOKEN_BYTES)
        self._cache = self._caller.path(folder) / self.token.hex()

    def finish(self, actions, cached_models):
        """As on a phone, a cache that is missing or of no use means compiling, and no error."""
        self._require_unfinished()
        supported = self.device.supports(self.builder.finished())
        require(all(supported), "the device doesn't support the whole model")
        self.is_finished = True
        if not (self._cache and self.device.caches and self._cache.parent.is_dir()):
            return
        owner = cached_models.setdefault(self.token, self.model)
        demand(owner is self.model, "two models share a cache token")
        self.is_from_cache = self._cache.exists() and self._cache.stat().st_size > 0
        self._cache.write_bytes(b"" if "writes_no_cache" in actions else b"compiled")

    def answer(self, inputs):
        """Returns the driver's answer. A correct one's never changes, so it is computed once."""
        key = tuple(None if each is None else (each.shape, each.tobytes()) for each in inputs)
        if key not in self._answers or not self.device.is_correct:
            job = Job(self.model, inputs, [_AMPLE] * len(self.model.main.outputs))
            (outcome,) = self.device.driver.run([job], timeout=60)
            is_computed = outcome.status == Status.COMPUTED
            require(is_computed, outcome.message, str(outcome.error or "OP_FAILED"))
            self._answers[key] = outcome.outputs
        return self._answers[key]

    def first_answer(self):
        return next(iter(self._answers.values()))

    def require_finished(self):
        require(self.is_finished, "the compilation is not finished", "BAD_STATE")

    def _require_unfinished(self):
        require(not self.is_finished, "the compilation is finished", "BAD_STATE")


class Burst:
    def __init__(self, compilation):
        compilation.require_finished()
        self.needs = [compilation]
