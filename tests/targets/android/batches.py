"""Jobs named by their one operation, so that a plant can strike any one of them."""

import numpy as np

from conformance.choices import Transport
from conformance.model import Graph, Model, Operation
from conformance.targets.android import open_phone
from conformance.targets.protocol import Job, OutputBuffer
from tests.phone.config import SERIAL
from tests.targets.android.jobs import POISON, tensor


def unary(name, value=2.0):
    x = np.float32([value])
    operands = (tensor("x", x.shape), tensor("y", x.shape))
    graph = Graph("main", operands, (Operation(name, (0,), (1,)),), (0,), (1,))
    return Job(Model(graph), [x], [OutputBuffer(x.nbytes, POISON)])


def jobs_of(names):
    return [unary(name) for name in names.split()]


def run_batches(batches, transport="direct", timeout=30):
    """Each batch is operations' names with spaces between. They share one opening of the phone."""
    with open_phone(SERIAL, Transport(transport), None) as phone:
        return [list(phone.targets[0].run(jobs_of(names), timeout)) for names in batches]


def status_line(outcomes):
    return " ".join(outcome.status.name.lower() for outcome in outcomes)


def executed(phone):
    return [name for execution in phone.executions() for name in execution["operations"]]
