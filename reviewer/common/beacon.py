"""Where the page script of `reviewer plant` reports. A request there is ours, and never the app's doing."""

BEACON_PATH = "/.well-known/page-beacon"
