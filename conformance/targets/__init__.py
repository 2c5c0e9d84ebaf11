"""Runs jobs on targets: the accelerators of a phone, LiteRT on the host, and simulated drivers."""
