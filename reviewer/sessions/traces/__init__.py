"""Reads recorded sessions: browser-use histories, Playwright traces, rrweb recordings and event tables."""
