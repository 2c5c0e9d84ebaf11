"""What an operation is defined with. `docs/architecture.md` walks through a definition."""
