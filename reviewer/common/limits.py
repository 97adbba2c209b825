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
    return f"{size // MEGABYTE:,} MB"
