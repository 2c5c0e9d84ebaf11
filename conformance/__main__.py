"""Starts the command for `python -m conformance`."""

from conformance.cli import main

if __name__ == "__main__":  # Worker processes import this module too.
    main()
