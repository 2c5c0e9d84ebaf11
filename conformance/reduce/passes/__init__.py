"""Each pass proposes edits of one kind, which reducer.py then tries on the target."""
