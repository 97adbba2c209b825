"""Turns what a detector wrote into a run: for `import`, and for each arm of `run` and `plant`."""
