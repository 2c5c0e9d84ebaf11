"""Libraries and options that are wrong each give one message that says what to do."""

import shutil
import sys
import zipfile

import pytest

from conformance.choices import LiteRtOptions, Transport
from conformance.errors import ConformanceError, UsageError
from conformance.runner import RunOptions
from conformance.targets.android import open_phone
from tests.phone.config import SERIAL
from tests.phone.libraries import build
from tests.support import write_cases
from tests.targets.android.litert.support import ONE_CASE, built, compiled, verdicts_by_target

ARM64, HEXAGON = b"\xb7\0", b"\xa4\0"


@pytest.fixture
def library(shims, tmp_path):
    return built(tmp_path / "libtensorflowlite_jni.so", "broken_litert.c")


def archive_of(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def for_machine(library, machine):
    content = library.read_bytes()
    return content[:18] + machine + content[20:]


def opened(*paths, delegates=(), options=()):
    litert = LiteRtOptions([*map(str, paths)], [*map(str, delegates)], options)
    return open_phone("local", Transport.AUTO, None, litert, ["litert-cpu"])


def refusal(*paths, **options):
    with pytest.raises(ConformanceError) as raised, opened(*paths, **options):
        pass
    assert "\n" not in str(raised.value)
    return str(raised.value)


def test_a_path_with_no_usable_library(library, tmp_path):
    assert "no such file" in refusal(tmp_path / "absent.aar")
    assert "holds no library" in refusal(archive_of(tmp_path / "api.aar", {"classes.jar": b"PK"}))
    (tmp_path / "libpointer.so").write_text("version https://git-lfs.example/spec/v1")
    assert "holds no library" in refusal(tmp_path / "libpointer.so")

    members = {"jni/arm64-v8a/libLiteRt.so": for_machine(library, ARM64)}
    message = refusal(archive_of(tmp_path / "arm.aar", members))
    assert "no library for local's ABI, linux-x86_64, but only for arm64-v8a" in message


def test_a_file_that_is_cut_off(library, tmp_path):
    whole = archive_of(tmp_path / "app.apk", {"lib/x86_64/liba.so": library.read_bytes()})
    for path in (whole, library):
        path.write_bytes(path.read_bytes()[:500])
        assert "is damaged" in refusal(path)


def test_a_library_with_neither_api_or_with_part_of_one(library, tmp_path):
    empty = built(tmp_path / "liblitert_jni.so", "broken_litert.c", "-DEMPTY")
    assert "none exports TfLiteInterpreterCreate or LiteRtCreateCompiledModel" in refusal(empty)
    assert "lacks the function TfLiteModelCreate" in refusal(library)


def test_a_missing_dependency_is_named(shims, tmp_path):
    needed = build("broken_litert.c", "-DEMPTY", "-Wl,-soname,libneeded.so")
    library = built(tmp_path / "libLiteRt.so", "broken_litert.c", "-Wl,--no-as-needed", needed)
    message = refusal(library)
    assert "libneeded.so" in message
    assert "Give --litert every library that it needs" in message
    assert "libneeded.so" not in refusal(library, shutil.copy(needed, tmp_path / "libneeded.so"))


def test_two_libraries_of_one_name(library, tmp_path):
    other = archive_of(tmp_path / "b.aar", {library.name: library.read_bytes() + b"\0"})
    assert "two different libraries are called" in refusal(library, other)


def test_a_plugin_needs_its_function_and_the_classic_api(library, tmp_path):
    assert "must export tflite_plugin_create_delegate" in refusal(library, delegates=[library])
    plugin = built(tmp_path / "libacme.so", "delegate.c")
    assert "needs LiteRT's classic API" in refusal(compiled() / "libLiteRt.so", delegates=[plugin])
    assert "nothing to configure" in refusal(library, options=["backend_type=htp"])
    posing = built(tmp_path / "libgpu.so", "delegate.c")
    assert "a second litert-gpu" in refusal(library, delegates=[posing])


def test_an_archives_names_lead_nowhere_else(shims, tmp_path, monkeypatch):
    library = build("broken_litert.c", "-DEMPTY")
    temporary = tmp_path / "a" / "b" / "c"
    temporary.mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    names = ("../../../libup.so", f"{tmp_path}/libroot.so", "..\\..\\libwin.so", "lib$(id) x.so")
    members = dict.fromkeys(names, library.read_bytes())
    members["jni/arm64-v8a/libSkel.so"] = for_machine(library, HEXAGON)
    archive, before = archive_of(tmp_path / "odd.apk", members), set(tmp_path.rglob("*"))
    with opened(compiled() / "libLiteRt.so", archive) as phone:
        assert all(temporary in path.parents for path in set(tmp_path.rglob("*")) - before)
    assert set(tmp_path.rglob("*")) == before
    kept = [each.split()[0] for each in phone.targets[0].identity.libraries]
    assert kept == ["libLiteRt.so", "libSkel.so", "libroot.so", "libup.so", "libwin.so"]


def test_an_archives_unpacked_size_has_a_limit(library, tmp_path, monkeypatch):
    archive = archive_of(tmp_path / "large.aar", {"liba.so": library.read_bytes() + bytes(10**6)})
    monkeypatch.setenv("CONFORMANCE_MAX_LIBRARY_BYTES", "1000000")
    assert "set CONFORMANCE_MAX_LIBRARY_BYTES to raise it" in refusal(archive)


def test_a_library_that_crashes_as_it_loads_leaves_the_other_targets_usable(start_phone, tmp_path):
    library = built(tmp_path / "libtensorflowlite_jni.so", "broken_litert.c", "-DCRASHES")
    cases, out = write_cases(tmp_path / "cases.yaml", ONE_CASE), tmp_path / "out"
    command = ("run", cases, f"--device={SERIAL}", f"--litert={library}", f"--out={out}")
    done = start_phone().run(sys.executable, "-m", "conformance", *command, "--mode=sync")
    assert done.returncode == 3
    assert "SIGABRT while it loaded libtensorflowlite_jni.so" in done.stderr
    assert verdicts_by_target(out) == {"test-npu": {"cases/sum": "pass"}}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"litert": ["a.aar"]}, "--litert needs a phone or `local`"),
        ({"devices": ["litert:gpu"], "litert": ["a.aar"]}, "--litert needs a phone or `local`"),
        ({"devices": ["local"]}, "add --litert or --nnapi-library"),
        ({"devices": ["local"], "litert": [" "]}, "--litert is empty"),
        ({"devices": ["all"], "delegates": ["a.so"]}, "add --litert PATH"),
        ({"devices": ["all"], "litert": ["a"], "delegate_options": ["htp"]}, "takes KEY=VALUE"),
        ({"devices": ["all"], "litert": ["a"], "delegate_options": ["a=1\nb=2"]}, "a character"),
    ],
)
def test_options_that_make_no_sense(options, words):
    with pytest.raises(UsageError, match=words):
        RunOptions(**options)
