"""How much a file may hold. docs/formats.md states the same figures."""

from newsdesk.exchange.readers.results import TooMuch

MB = 1024 * 1024

# Formats that are streamed: JSON Lines, CSV and WordPress. Sizes count after unpacking.
FILE_BYTES = 4096 * MB
# Formats that are held in memory whole.
DOCUMENT_BYTES = 100 * MB
FEED_BYTES = 30 * MB
WORKBOOK_BYTES = 500 * MB
WORKBOOK_MEMORY = 2048 * MB
WORKBOOK_SECONDS = 120

# News text packs about 4 to 1, and repetitive XML about 30 to 1. Small files may pack as well as they like.
COMPRESSION_RATIO = 200
ALWAYS_UNPACKED_BYTES = 20 * MB

# Also libxml2's own limit, which guards the XML formats.
NESTING = 256
# Higher, because sloppy pages leave hundreds of tags open.
HTML_NESTING = 1_000
ROW_CHARACTERS = 20_000_000
COLUMNS = 16_384

BODY_CHARACTERS = 2_000_000
TITLE_CHARACTERS = 2_000
ID_CHARACTERS = 500
KEY_CHARACTERS = 64
URL_CHARACTERS = 2_000
NAME_CHARACTERS = 200
CATEGORIES = 200
HINTS = 50


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise TooMuch(f"The file is over {limit // MB:,} MB, the limit for {what}. Split it into smaller files.")


def check_compression(packed: int, unpacked: int) -> None:
    if unpacked > max(ALWAYS_UNPACKED_BYTES, packed * COMPRESSION_RATIO):
        raise TooMuch(f"The file unpacks to more than {COMPRESSION_RATIO} times its size, which is the limit.")
