"""Derives operations' error bounds by interval arithmetic. `docs/judging.md` has the reasoning."""
