"""Run any command beside a stand-in phone: python -m tests.phone -- conformance devices"""

import argparse
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from conformance.targets.simulated import DRIVER_NAMES
from tests.phone.cache import StandInError
from tests.phone.config import SERIAL, PhoneConfig
from tests.phone.rack import Rack
from tests.phone.stand_in import build_shims, stand_in


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.phone",
        description=f"Run a command beside a stand-in phone, whose serial is {SERIAL}.",
    )
    parser.add_argument("--driver", choices=DRIVER_NAMES, default=PhoneConfig.driver)
    parser.add_argument("--api-level", type=int, default=PhoneConfig.api_level)
    parser.add_argument("--count", type=int, default=1, help="phones, at the next ports")
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()
    config = PhoneConfig(driver=options.driver, api_level=options.api_level)
    try:
        build_shims()
        with (
            tempfile.TemporaryDirectory() as folder,
            stand_in(Path(folder), config, Rack(options.count)) as phone,
        ):
            signal.signal(signal.SIGINT, lambda *_: None)  # The command gets Ctrl-C too.
            return subprocess.call(phone.beside(options.command, Path.cwd()), env=phone.environment)
    except StandInError as error:
        return f"No stand-in phone: {error}"


if __name__ == "__main__":
    sys.exit(main())
