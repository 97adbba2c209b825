"""The only way in which a run is written into a study."""
