"""Takes secrets out of everything that is stored, printed or sent to a model."""
