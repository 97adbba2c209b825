"""Plumbing that knows nothing of studies: errors, text, files, locks, git, Markdown and SQL quoting."""
