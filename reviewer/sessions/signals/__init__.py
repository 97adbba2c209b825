"""Turns events into findings and evidence. The rules are the SQL files in queries/signals/."""
