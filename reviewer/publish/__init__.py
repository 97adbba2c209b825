"""Writes a study for others to read: the export and the report."""
