"""The ways to put a defect into an app. Each is a `Planter`."""
