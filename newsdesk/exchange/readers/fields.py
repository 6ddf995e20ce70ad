"""An article's fields, and the names that people and other systems give them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# Where a file has two names of one field, the earlier one here fills it.
_NAMES = {
    "title": "title, headline, post title, article title, heading, head, titel, uberschrift, schlagzeile, titre, "
    "titulo, titular, titolo, kop, rubrik",
    "body": "body, body text, text, full text, article text, article body, content, post content, story, article, "
    "copy, inhalt, texte, contenu, texto, contenido, testo, tekst, description, summary, abstract, excerpt",
    "body_html": "body html, content html, html",
    "categories": "categories, category, kategorien, kategorie, categorie, categorias, categoria, rubrique, ressort, "
    "labels, label, topics, topic, sections, section, subjects, subject",
    "subcategory": "subcategory, subcategories, subsection, subtopic, child category, unterkategorie, sous categorie",
    "parent": "parent category, main category, hauptkategorie",
    "hints": "hints, tags, tag, keywords",
    "id": "id, article id, external id, story id, post id, guid, uid, identifier",
    "published": "published, published at, date published, publication date, publish date, published date, "
    "published on, pub date, post date, date, datetime, datum, fecha, data, timestamp, created at, created",
    "source": "source, source name, agency, provider, publisher, publication, quelle, fuente, fonte, bron",
    "url": "url, link, permalink, article url, web address, lien",
    "kind": "kind",
    "status": "status, pubstatus",
    "key": "key",
    "embargoed_until": "embargoed until, embargo until, embargo date, embargo time, embargo end, embargo ends, "
    "embargo, embargoed, sperrfrist",
    "updated": "updated, updated at, modified, last modified",
    "version": "version, wire version",
    "urgent": "urgent",
}
FIELDS = tuple(_NAMES)
# These can come from several columns, such as "Category 1" and "Category 2".
LIST_FIELDS = ("categories", "hints")


def _folded(name: str) -> str:
    without_remark = re.sub(r"\([^()]*\)", "", name[:100])
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", without_remark.casefold()))


_KNOWN = {_folded(name): (field, rank) for field, names in _NAMES.items() for rank, name in enumerate(names.split(","))}


@lru_cache(maxsize=64)
def fields_for(headings: Sequence[str]) -> tuple[str, ...]:
    """The field that each heading fills, or "" for none."""
    matches = [_match(heading) for heading in headings]
    best: dict[str, int] = {}
    for field, rank in matches:
        best[field] = min(rank, best.get(field, rank))
    fields = [field if rank == best[field] else "" for field, rank in matches]
    # The whole story in HTML is better than a summary of it.
    if "body_html" in best and best.get("body", 0) >= _KNOWN["description"][1]:
        fields = ["" if field == "body" else field for field in fields]
    # An archive whose only labels are called tags is filed by them.
    if not {"categories", "subcategory", "parent"} & best.keys():
        fields = ["categories" if _folded(h) in ("tags", "tag") else f for h, f in zip(headings, fields, strict=True)]
    return tuple(fields)


def _match(heading: str) -> tuple[str, int]:
    name = _folded(heading)
    unnumbered = _KNOWN.get(re.sub(r"^(primary|secondary|other)|\d+$", "", name), ("", 0))
    if unnumbered[0] in LIST_FIELDS:
        # "Category" and "Categories" are one name.
        return unnumbered[0], max(unnumbered[1], 1)
    return _KNOWN.get(name, ("", 0))
