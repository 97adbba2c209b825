"""A population of simulated people that walks a web app in a browser."""
