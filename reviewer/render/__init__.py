"""Draws results as terminal text and as SVG."""
