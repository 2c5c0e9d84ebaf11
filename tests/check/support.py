"""Builds small TFLite models for the tests of `check`, and a driver whose answers they change."""

from dataclasses import replace

import numpy as np

from conformance.targets.simulated import SimulatedTarget
from tests.formats.tflite.models import ModelBuilder

RELU = VALID = 1


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


class Driver(SimulatedTarget):
    """Keeps its batches. `override` gets a job and its batch's number, and may give an outcome."""

    def __init__(self, name="float32", override=None, **identity):
        super().__init__(name)
        self.identity = replace(self.identity, **identity)
        self.batches, self._override = [], override or (lambda *_: None)

    def run(self, jobs, timeout):
        self.batches.append(jobs)
        for job, outcome in zip(jobs, super().run(jobs, timeout), strict=True):
            yield self._override(job, len(self.batches)) or outcome

    @property
    def jobs(self):
        return [job for batch in self.batches for job in batch]


def convolve(builder, source, name, activation=RELU, depth=4, weights=None):
    *image, channels = builder.tensors[source].shape
    weights = weights or builder.weights((depth, 3, 3, channels))
    result = builder.tensor((*image, depth), name=name)
    fields = {"strideW": 1, "strideH": 1, "fusedActivationFunction": activation}
    inputs = [source, weights, builder.weights((depth,))]
    return builder.node("CONV_2D", inputs, [result], "Conv2D", **fields)


def apply(builder, kind, name, *sources, **more):
    return builder.node(
        kind, sources, [builder.tensor(builder.tensors[sources[0]].shape, name=name)], **more
    )


def with_input(shape=(1, 6, 6, 4), **more):
    builder = ModelBuilder()
    return builder, builder.input(shape, name="image", **more)


def chain(folder, kinds):
    builder, last = with_input()
    for position, kind in enumerate(kinds):
        if kind == "CONV_2D":
            last = convolve(builder, last, f"n{position}", activation=0)
        else:
            last = apply(builder, kind, f"n{position}", last)
    return builder.save(folder)


def changed_outcome(job, change):
    """Returns the right outcome, with this change to every output of every execution."""
    (right,) = SimulatedTarget().run([job], 60)
    repeats = [each._replace(outputs=[*map(change, each.outputs)]) for each in right.repeats]
    return replace(right, outputs=[*map(change, right.outputs)], repeats=repeats)


def operations(job):
    return [operation.name for operation in job.model.main.operations]
