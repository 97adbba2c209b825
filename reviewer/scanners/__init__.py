"""One reader for each scanner's report format."""
