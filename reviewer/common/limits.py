"""How large a study's files may be. Each limit is far above real use, and keeps memory bounded."""

MEGABYTE = 10**6

FILE_BYTES = 8000 * MEGABYTE
WORKBOOK_BYTES = 200 * MEGABYTE
WORKBOOK_CELLS = 30_000_000
SETTINGS_BYTES = MEGABYTE
ROW_CHARACTERS = 4_000_000
ROWS = 200_000_000
COLUMNS = 1000
NESTING = 64
# A compressed file may unpack to this many bytes for each of its own, or to UNPACKED_FREELY if that is more.
EXPANSION = 200
UNPACKED_FREELY = 10 * MEGABYTE


def megabytes(size: int) -> str:
    """Write a limit in the unit that it was set in, such as "200 MB" or "4 MiB"."""
    if size % MEGABYTE == 0:
        return f"{size // MEGABYTE:,} MB"
    if size % 2**20 == 0:
        return f"{size // 2**20:,} MiB"
    return f"{size:,} bytes"
