"""Questions to a scored study, answered as plain data."""
