"""Runs the shim inside a stand-in phone, with none of the host's recovery in between."""

import io
import shutil
import subprocess

from conformance.resources import SHIMS
from conformance.targets.android.adb.link import LinkError
from conformance.targets.android.shim.launcher import write_batch
from conformance.targets.android.shim.records import RecordKind, RecordReader
from tests.phone.config import ACCELERATOR

FOLDER = "data/local/tmp"


def batch_of(jobs, accelerator=ACCELERATOR):
    file = io.BytesIO()
    write_batch(file, accelerator.encode(), jobs)
    return file.getvalue()


def launch(phone, *arguments, contents=b""):
    """Starts the shim and returns its process. `contents` goes in the file called batch."""
    root = phone.folder / "root"
    shutil.copy(SHIMS / "x86_64/shim", phone.folder)
    (phone.folder / "batch").write_bytes(contents)
    copy = ["cp", phone.folder / "shim", phone.folder / "batch", root / FOLDER]
    subprocess.run(phone.beside(copy), check=True)
    enter = ["unshare", f"--root={root}", f"--wd=/{FOLDER}"]
    command = [*enter, "./shim", "nnapi", "log", "libneuralnetworks.so", *arguments]
    return subprocess.Popen(
        phone.beside(["LD_LIBRARY_PATH=/system/lib64", *command]), stdout=subprocess.PIPE
    )


def records_of(process):
    reader = RecordReader(iter(process.stdout.read1, b""))
    reader.read_greeting()
    while not reader.ended:
        yield reader.read()


def results(phone, *arguments, contents=b""):
    """Returns each DONE record, the text of a FATAL one, and the END."""
    found = []
    with launch(phone, *arguments, contents=contents) as process:
        try:
            kinds = (RecordKind.DONE, RecordKind.END)
            found.extend(record for record in records_of(process) if record.kind in kinds)
        except LinkError as error:
            found.append(str(error))
    return found
