"""Recognises a file of categories by its content, and hands it to that format's reader."""

import json
import re
from typing import IO

from newsdesk.core.errors import Refusal
from newsdesk.exchange.readers import UnreadableFile, limits
from newsdesk.exchange.readers.streams import head_of, size_of, unpacked
from newsdesk.exchange.readers.tables import is_workbook
from newsdesk.exchange.vocabularies import iptc, skos, typed
from newsdesk.taxonomy.concepts import Concept, Vocabulary

MAX_BYTES = 20 * limits.MB

# Under a comment or a code fence it is damaged JSON, and still no list of names.
_JSON = re.compile(r'(?:(?://|```).*\n\s*)?(?:\{\s*["}]|\[\s*[\[{"])')
_TURTLE = re.compile(r"^[ \t]*(@prefix|@base|prefix\s+[\w.-]*:\s*<|<[^>\s]+>\s+(<[^>\s]+>|a)\s+[<\"_])", re.I | re.M)
_UNREADABLE = re.compile("[\0\ud800-\udfff]")


def read_vocabulary(stream: IO[bytes], language: str = "en") -> Vocabulary:
    """Where the file has names in several languages, those in `language` are read."""
    try:
        with unpacked(stream) as content:
            limits.check_size(size_of(content), MAX_BYTES, "a file of categories")
            vocabulary = _read(content, language)
    except UnreadableFile as problem:
        raise Refusal(str(problem)) from problem
    if not vocabulary.concepts:
        raise Refusal("The file has no categories in it.")
    for concept in vocabulary.concepts:
        _check_text(concept)
    return vocabulary


def _read(content: IO[bytes], language: str) -> Vocabulary:
    head = head_of(content, 8192)
    if not head:
        return Vocabulary("", ())
    if is_workbook(head):
        return typed.read_workbook(content, language)
    if head.startswith(b"%PDF"):
        raise Refusal("The file is a PDF, which Newsdesk does not read. Copy the list out of it as text.")
    text = head.decode(json.detect_encoding(head), errors="replace").lstrip("\ufeff \t\r\n")
    if _JSON.match(text):
        return iptc.read_json(content, language)
    if re.match(r"<([?!]|[\w.:-]+\s|\w+>\s*<)", text):
        is_g2 = re.search(r"<(\w+:)?knowledgeItem\b", text)
        return iptc.read_knowledge_item(content, language) if is_g2 else skos.read_rdf_xml(content, language)
    if _TURTLE.search(text):
        return skos.read_turtle(content, language)
    return typed.read_text(content, language)


def _check_text(concept: Concept) -> None:
    texts = (concept.name, concept.code, concept.uri, concept.description)
    if _UNREADABLE.search("".join((*texts, *concept.aliases, *concept.keywords, *concept.folded_codes))):
        raise concept.refusal("Some characters cannot be read. Save the file as UTF-8.")
