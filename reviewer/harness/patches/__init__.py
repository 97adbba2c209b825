"""Plants defects in source code, as git patches in a work tree of the target."""
