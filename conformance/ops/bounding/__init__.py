"""What an operation derives its error bound with. `docs/judging.md` has the reasoning."""
