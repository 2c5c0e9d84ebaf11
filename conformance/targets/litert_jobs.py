"""Turns a Job into the .tflite file that a LiteRT target runs, on the host or on a phone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conformance.formats.errors import FormatError
from conformance.formats.tflite.flatbuffer import TfliteFile
from conformance.formats.tflite.from_model.exporter import ExportedModel, export_model
from conformance.model import Array
from conformance.targets.protocol import Job


class FileJob(NamedTuple):
    """A FileJob has the file's inputs for the first execution, and then for each repeat."""

    file: TfliteFile
    executions: list[list[Array]]
    positions: Sequence[int]
    """The position among the job's inputs of each of the file's."""


def file_job(job: Job) -> FileJob:
    """Exports a job, or raises FormatError or LimitError if TFLite can't express it."""
    if job.file:
        file = TfliteFile(job.file, is_stateful=not job.as_app)
        exported = ExportedModel(file, range(len(job.inputs)), ())
    else:
        exported = export_model(job.model, job.inputs)
    runs = [job.inputs, *(repeat.inputs for repeat in job.repeats)]
    for position in exported.parameters:
        if len({np.asarray(inputs[position]).tobytes() for inputs in runs}) > 1:
            name = job.model.main.input_operands[position].name
            raise FormatError(f"TFLite fixes the parameter {name}, which changes between runs")
    executions = [[np.asarray(each[at], order="C") for at in exported.inputs] for each in runs]
    return FileJob(exported.file, executions, exported.inputs)
