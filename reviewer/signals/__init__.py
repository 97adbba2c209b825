"""Turns the events of sessions into findings and evidence. The rules are in queries/signals/."""
