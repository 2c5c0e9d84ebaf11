"""Unpacks Debian's adbd, adb, mksh and toybox, with no root, no install and no service."""

import platform
import re
import subprocess
import tempfile
from pathlib import Path

from tests.phone.cache import StandInError, cached

PACKAGES = ["adbd", "adb", "mksh", "toybox"]
LIBRARY_FOLDERS = ["usr/lib/x86_64-linux-gnu/android", "usr/lib/x86_64-linux-gnu"]


def unpacked():
    """Returns a folder laid out like /, with those packages and the libraries that they lack."""
    release = platform.freedesktop_os_release()
    if release["ID"] != "debian":
        raise StandInError(f"adbd comes from Debian's packages, and this is {release['NAME']}")
    codename = release.get("VERSION_CODENAME", "")
    return cached(f"debian-{codename}", lambda folder: _unpack(codename, folder))


def _unpack(codename, folder):
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        # Debian 12 has adbd only in its backports.
        suites = [codename, "bookworm-backports"] if codename == "bookworm" else [codename]
        mirror = _mirror(codename)
        (work / "sources.list").write_text("".join(f"deb {mirror} {s} main\n" for s in suites))
        (work / "lists" / "partial").mkdir(parents=True)
        apt = [
            *("apt-get", "-o", f"Dir::Etc::sourcelist={work}/sources.list"),
            *("-o", "Dir::Etc::sourceparts=-", "-o", f"Dir::State::lists={work}/lists"),
            *("-o", f"Dir::Cache={work}", "-o", "Debug::NoLocking=1"),
        ]
        _run([*apt, "--error-on=any", "update"])
        apt += ["--target-release", suites[-1]]
        plan = _run([*apt, "--simulate", "--no-install-recommends", "install", *PACKAGES])
        missing = re.findall(r"^Inst (\S+)", plan, re.MULTILINE)
        _run([*apt, "download", *{*PACKAGES, *missing}], cwd=work)
        for package in work.glob("*.deb"):
            _run(["dpkg", "-x", package, folder])


def _mirror(codename):
    query = ["--no-release-info", "--format", "$(REPO_URI)", f"Release: {codename}"]
    mirrors = _run(["apt-get", "indextargets", *query, "Component: main"]).split()
    if not mirrors:
        raise StandInError(f"apt has no source for Debian {codename}, which adbd comes from")
    return mirrors[0]


def _run(command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        raise StandInError(f"can't get Debian's adbd: {done.stderr.strip()}")
    return done.stdout
