"""SKOS vocabularies, as Turtle, N-Triples or RDF/XML. Nothing that a file points to is fetched."""

import json
import logging
from collections import defaultdict
from typing import IO, Any

from lxml import etree

from newsdesk.core.errors import Refusal
from newsdesk.exchange.readers.results import quoted
from newsdesk.exchange.readers.streams import head_of
from newsdesk.exchange.vocabularies.iptc import media_topic_code
from newsdesk.exchange.vocabularies.languages import Languages
from newsdesk.taxonomy.concepts import Concept, Vocabulary

SKOS = "http://www.w3.org/2004/02/skos/core#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_DEPRECATED = "http://www.w3.org/2002/07/owl#deprecated"
_LONG_LABEL = "http://www.w3.org/2008/05/skos-xl#"
# What a file's relative addresses are read against. They name nothing outside it, so they are not kept.
_NO_BASE = "http://relative.invalid/"

# Subject -> predicate -> objects, each in the file's order.
_Statements = dict[str, dict[str, list[Any]]]

# It warns, with a traceback, of every malformed date or address, none of which is read here.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def read_turtle(content: IO[bytes], language: str) -> Vocabulary:
    encoding = json.detect_encoding(head_of(content, 4))
    try:
        text = content.read().decode(encoding)
    except UnicodeError:
        raise Refusal("The file is Turtle, which must be saved as UTF-8, and this one is not.") from None
    return _vocabulary("SKOS (Turtle)", _statements(text, "turtle"), language)


def read_rdf_xml(content: IO[bytes], language: str) -> Vocabulary:
    # RDF often shortens addresses with entities of its own. libxml2 bounds how far those can grow.
    parser = etree.XMLParser(resolve_entities="internal", load_dtd=False, no_network=True)
    try:
        root = etree.fromstring(content.read().lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise Refusal(f"The XML is damaged or cut short: {error.msg}.") from None
    if (name := etree.QName(root).localname) != "RDF":
        raise Refusal(f"The file is XML that starts with {quoted(name)}, not SKOS or an IPTC knowledge item.")
    return _vocabulary("SKOS (RDF/XML)", _statements(etree.tostring(root, encoding="unicode"), "xml"), language)


def _statements(text: str, syntax: str) -> _Statements:
    import rdflib

    statements: _Statements = defaultdict(lambda: defaultdict(list))

    class Collector(rdflib.Graph):
        """Keeps the file's order, and spares the indexes that a real graph builds."""

        def add(self, triple: Any) -> "Collector":
            statements[str(triple[0])][str(triple[1])].append(triple[2])
            return self

    try:
        Collector().parse(data=text, format=syntax, publicID=_NO_BASE)
    except RecursionError:
        raise Refusal("The file is nested too deeply to be a vocabulary.") from None
    except Exception as problem:
        # Its parsers raise anything from an IndexError to a bare Exception on a file that is cut short.
        raise Refusal(f"The RDF is damaged or cut short: {' '.join(str(problem).split())[:160]}") from None
    return statements


def _vocabulary(format_name: str, statements: _Statements, language: str) -> Vocabulary:
    about = {
        subject: facts
        for subject, facts in list(statements.items())
        if f"{SKOS}Concept" in map(str, facts[_TYPE]) or (facts[f"{SKOS}prefLabel"] and not facts[_TYPE])
    }
    names = {
        subject: labels
        for subject, facts in about.items()
        if (labels := _labels(statements, facts, "prefLabel") or _by_language(facts[_LABEL]))
    }
    languages = Languages((tag for labels in names.values() for tag in labels), language)
    parents: dict[str, list[str]] = defaultdict(list)
    for subject, facts in about.items():
        parents[subject] += map(str, facts[f"{SKOS}broader"])
        for child in facts[f"{SKOS}narrower"]:
            parents[str(child)].append(subject)
    concepts = []
    for subject, labels in names.items():
        facts = about[subject]
        definitions = _by_language(facts[f"{SKOS}definition"] or facts[f"{SKOS}scopeNote"])
        aliases = _labels(statements, facts, "altLabel")
        concepts.append(
            Concept(
                id=subject,
                name=(languages.pick(labels) or [""])[0],
                parents=tuple(parent for parent in parents[subject] if parent != subject),
                code=str(next(iter(facts[f"{SKOS}notation"]), media_topic_code(subject))),
                uri=subject if ":" in subject and not subject.startswith(_NO_BASE) else "",
                description=(languages.pick(definitions) or [""])[0],
                aliases=tuple(aliases.get(languages.chosen) or aliases.get("", ())),
                deprecated=any(str(value).lower() in ("true", "1") for value in facts[_DEPRECATED]),
            )
        )
    return Vocabulary(format_name, concepts, languages=languages.offered, language=languages.chosen)


def _labels(statements: _Statements, facts: dict[str, list[Any]], kind: str) -> dict[str, list[str]]:
    long_forms = (statements[str(label)][f"{_LONG_LABEL}literalForm"] for label in facts[_LONG_LABEL + kind])
    return _by_language([*facts[SKOS + kind], *(form for forms in long_forms for form in forms)])


def _by_language(literals: list[Any]) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for literal in literals:
        if text := literal.strip():
            texts[getattr(literal, "language", None) or ""].append(text)
    return texts
