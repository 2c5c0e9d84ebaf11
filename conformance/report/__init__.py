"""Shows stored runs to people and to CI: as an HTML page, as Markdown and as JUnit XML."""

ADVICE = {
    "not_run": "Mend the cause that the case's message names, and run the case again.",
    "inconclusive": "To get a verdict, use shorter sums, fewer operations or float32.",
    "skipped": "Use a target that has what the case needs, or take it out of the baseline.",
}
"""This says what a reader can do about each verdict that leaves a case undecided."""
