"""From the bytes that arrive to bytes or lines that can be read more than once."""

import gzip
import io
import json
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import IO

from newsdesk.exchange.readers import limits
from newsdesk.exchange.readers.results import UnreadableFile

_ASCII = bytes(range(128))
_SAMPLE_BYTES = 200_000


def size_of(stream: IO[bytes]) -> int:
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    return size


def head_of(stream: IO[bytes], size: int) -> bytes:
    stream.seek(0)
    head = stream.read(size)
    stream.seek(0)
    return head


def opening_text(stream: IO[bytes]) -> str:
    """The start of the content, decoded just well enough to tell JSON and XML from other text."""
    head = head_of(stream, 65_536)
    return head.decode(json.detect_encoding(head), errors="replace").lstrip("\ufeff \t\r\n")


@contextmanager
def unpacked(stream: IO[bytes], limit: int | None = None, what: str = "one file") -> Iterator[IO[bytes]]:
    """The file's content as a seekable stream, out of its gzip wrapping if it has one."""
    limit = limit or limits.FILE_BYTES
    with ExitStack() as stack:
        if not stream.seekable():
            copy = stack.enter_context(TemporaryFile())
            shutil.copyfileobj(stream, copy)
            stream = copy
        if head_of(stream, 2) == b"\x1f\x8b":
            content = stack.enter_context(TemporaryFile())
            _gunzip(stream, content, limit, what)
            stream = content
        limits.check_size(size_of(stream), limit, what)
        yield stream


def _gunzip(packed: IO[bytes], content: IO[bytes], limit: int, what: str) -> None:
    try:
        with gzip.GzipFile(fileobj=packed, mode="rb") as archive:
            while block := archive.read(limits.MB):
                content.write(block)
                limits.check_compression(packed.tell(), content.tell())
                limits.check_size(content.tell(), limit, what)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UnreadableFile("The gzip file is damaged or cut short.") from None


def encoding_of(stream: IO[bytes], *, modern_only: bool = False) -> str:
    """The encoding of a text file that does not declare one."""
    import chardet

    # An archive's first accent may come after megabytes of ASCII, so the sample is the parts that have one.
    sample = bytearray()
    stream.seek(0)
    while len(sample) < _SAMPLE_BYTES and (block := stream.read(4096) + stream.readline(limits.MB)):
        if not sample or not block.isascii():
            sample += block
    # A stray byte in a UTF-8 file must cost its own row, and not garble every accent in the others.
    valid = sample.decode(errors="ignore").encode()
    if len(valid.translate(None, _ASCII)) > 4 * (len(sample) - len(valid)):
        sample[:] = valid
    era = chardet.EncodingEra.MODERN_WEB if modern_only else chardet.EncodingEra.ALL
    encoding = chardet.detect(bytes(sample), encoding_era=era, prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableFile("The file is not text, nor a spreadsheet that Newsdesk can read.")
    return encoding


def lines_of(stream: IO[bytes], encoding: str, limit: int = limits.ROW_CHARACTERS) -> Iterator[str]:
    """Every line from the start. Bytes that the encoding lacks become surrogates, so that only their row fails."""
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    try:
        while line := text.readline(limit + 1):
            if len(line) > limit:
                raise UnreadableFile(f"The file has a line of over {limit:,} characters, which is the limit.")
            yield line.lstrip("\ufeff")
    except UnicodeError:
        raise UnreadableFile(f"The file starts as {encoding} text, but is damaged or cut short.") from None
    finally:
        if not stream.closed:
            text.detach()
