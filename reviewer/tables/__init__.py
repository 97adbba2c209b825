"""Reads a table file of any format into typed rows."""
