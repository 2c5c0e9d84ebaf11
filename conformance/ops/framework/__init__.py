"""Provides the parts that operations are defined with. `docs/architecture.md` has an example."""
