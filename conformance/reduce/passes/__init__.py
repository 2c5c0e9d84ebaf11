"""Holds the passes. Each proposes edits of one kind, which reducer.py tries on the target."""
