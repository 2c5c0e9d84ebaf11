"""Builds exported programs with the host's compiler, against the stand-in's test NNAPI."""

import subprocess
from pathlib import Path

from conformance.model import OperandType
from conformance.ops import OPERATIONS
from tests.phone.config import PhoneConfig
from tests.phone.libraries import libraries_for

FLAGS = ("-std=c11", "-Wall", "-Wextra", "-Werror")  # Strict C has trigraphs.


def compiled(source):
    header = source.parent / "android" / "NeuralNetworks.h"
    if not header.exists():
        codes = {each.name: each.value for each in OperandType}
        codes |= {name: op.code for name, op in OPERATIONS.items() if op.code is not None}
        members = "".join(f"ANEURALNETWORKS_{name} = {code},\n" for name, code in codes.items())
        header.parent.mkdir()
        header.write_text(f'#include "{Path(__file__).with_name("nnapi.h")}"\nenum {{{members}}};')
    library, program = libraries_for(PhoneConfig())["libneuralnetworks.so"], source.with_suffix("")
    command = ["cc", *FLAGS, "-I", source.parent, source, library, "-o", program]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return program
