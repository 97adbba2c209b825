"""Plants defects in a running app, from a proxy that stands in front of it."""
