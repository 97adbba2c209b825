"""A population of personas that walks a web app in a real browser, and records what it does."""
