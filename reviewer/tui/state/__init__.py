"""What the app knows of the open study, and how it keeps that up to date."""
