"""Holds the tool's version, and the time before which none of its code was read."""

import time

__version__ = "0.1.0"
IMPORTED = time.time()
