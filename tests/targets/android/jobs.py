"""Small jobs, and a function that runs them from beside a stand-in phone."""

from dataclasses import replace

import numpy as np

from conformance.choices import Mode, Transport
from conformance.model import Graph, Model, Operand, OperandType, Operation
from conformance.targets.android import open_phone
from conformance.targets.protocol import Job, OutputBuffer, Repeat
from tests.phone.config import SERIAL

POISON = 0xAB
X, Y = np.float32([1, 2, 3]), np.float32([10, 20, 30])


def tensor(name, shape, **fields):
    return Operand(name, OperandType.TENSOR_FLOAT32, shape, **fields)


def binary(name="ADD", x=X, y=Y):
    """The operands are x, y, the activation and the output."""
    activation = Operand("activation", OperandType.INT32, (), value=np.int32(0))
    operands = (tensor("x", x.shape), tensor("y", y.shape), activation, tensor("z", x.shape))
    graph = Graph("main", operands, (Operation(name, (0, 1, 2), (3,)),), (0, 1), (3,))
    return Job(Model(graph), [x, y], [OutputBuffer(x.nbytes, POISON)])


def with_graph(job, **fields):
    return replace(job, model=Model(replace(job.model.main, **fields)))


def with_operand(job, index, **fields):
    operands = list(job.model.main.operands)
    operands[index] = operands[index]._replace(**fields)
    return with_graph(job, operands=tuple(operands))


def with_constant_y(job, **fields):
    job = with_graph(with_operand(job, 1, **{"value": job.inputs[1], **fields}), inputs=(0,))
    return replace(job, inputs=job.inputs[:1])


def repeated(job, mode=Mode.SYNC):
    """With its inputs, then with their doubles, then with its inputs under another poison."""
    repoisoned = [buffer._replace(poison=POISON ^ 0xFF) for buffer in job.outputs]
    doubled = [2 * value for value in job.inputs]
    return replace(
        job, mode=mode, repeats=[Repeat(doubled, job.outputs), Repeat(job.inputs, repoisoned)]
    )


def answers(outcome):
    """Each execution's first output, as a list."""
    return [each.outputs[0].tolist() for each in (outcome, *outcome.repeats)]


def run_jobs(jobs, transport="direct", timeout=30):
    with open_phone(SERIAL, Transport(transport), None) as phone:
        return list(phone.targets[0].run(jobs, timeout))


def statuses(outcomes):
    return [outcome.status.name for outcome in outcomes]
