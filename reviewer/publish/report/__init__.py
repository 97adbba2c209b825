"""The Markdown report: a template that the user edits, filled from a registry of named figures."""
