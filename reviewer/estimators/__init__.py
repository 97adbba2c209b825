"""Statistics on plain numbers. Nothing here reads or writes a file."""
