"""Whether a switch moved a measure, or something else did. `verdict.attribute` is the way in."""
