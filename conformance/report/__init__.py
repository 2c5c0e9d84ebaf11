"""Shows stored runs to people and to CI: as an HTML page, as Markdown and as JUnit XML."""
