"""IPTC NewsCodes, such as Media Topics, as IPTC publishes them: JSON, and NewsML-G2 knowledge items."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import IO, Any

from newsdesk.core.errors import Refusal
from newsdesk.exchange.readers.xml_files import Element, elements, find_all, text_at, texts_at
from newsdesk.exchange.vocabularies.languages import Languages
from newsdesk.taxonomy.concepts import Concept, Vocabulary

MEDIA_TOPICS = "http://cv.iptc.org/newscodes/mediatopic/"
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

# A concept that lacks only its words, with its names and its definitions by language.
_Unnamed = tuple[Concept, Mapping[str, str], Mapping[str, str]]


def media_topic_code(uri: str) -> str:
    """The QCode by which wires tag with this topic, where a file gives only the URI."""
    return f"medtop:{uri.removeprefix(MEDIA_TOPICS)}" if uri.startswith(MEDIA_TOPICS) else ""


def read_json(content: IO[bytes], language: str) -> Vocabulary:
    try:
        scheme = json.load(content)
    except (ValueError, RecursionError) as problem:
        raise Refusal(f"The JSON is damaged, cut short or nested too deeply: {problem}.") from None
    try:
        found = [_json_concept(record) for record in scheme["conceptSet"]]
    except (KeyError, TypeError, AttributeError):
        raise Refusal(
            "The file is JSON, but not IPTC's list of concepts. For other vocabularies, use SKOS as Turtle or RDF/XML."
        ) from None
    return _named("IPTC NewsCodes (JSON)", found, language)


def read_knowledge_item(content: IO[bytes], language: str) -> Vocabulary:
    found, schemes = [], {"medtop": MEDIA_TOPICS}
    for element in elements(content, "concept", "schemeMeta"):
        if alias := element.get("preferredalias"):
            schemes[alias] = element.get("uri", "")
        elif code := text_at(element, "conceptId@qcode", "conceptId@uri"):
            concept = Concept(
                id=code,
                name="",
                parents=(*texts_at(element, "broader@qcode"), *texts_at(element, "broader@uri")),
                code=text_at(element, "conceptId@qcode"),
                uri=text_at(element, "conceptId@uri"),
                deprecated=bool(text_at(element, "conceptId@retired")),
            )
            found.append((concept, _by_language(element, "name"), _by_language(element, "definition")))
    # The scheme is declared after its concepts.
    vocabulary = _named("IPTC NewsCodes (NewsML-G2)", found, language)
    concepts = [replace(concept, uri=concept.uri or _uri(concept.code, schemes)) for concept in vocabulary.concepts]
    return replace(vocabulary, concepts=concepts)


def _json_concept(record: Any) -> _Unnamed:
    uri, code, broader = record.get("uri", "").strip(), record.get("qcode", "").strip(), record.get("broader", ())
    concept = Concept(
        id=uri or record["qcode"],
        name="",
        parents=tuple(map(str.strip, [broader] if isinstance(broader, str) else broader)),
        code=code,
        uri=uri,
        deprecated=bool(record.get("retired")),
    )
    return concept, _texts(record["prefLabel"]), _texts(record.get("definition", {}))


def _texts(value: Any) -> dict[str, str]:
    return {tag: text.strip() for tag, text in ({"": value} if isinstance(value, str) else value).items()}


def _by_language(concept: Element, name: str) -> dict[str, str]:
    found = reversed(list(find_all(concept, name)))
    return {element.get(_XML_LANG, ""): "".join(element.itertext()).strip() for element in found}


def _uri(code: str, schemes: Mapping[str, str]) -> str:
    alias, _, number = code.partition(":")
    return schemes[alias] + number if schemes.get(alias) else ""


def _named(format_name: str, found: Sequence[_Unnamed], language: str) -> Vocabulary:
    languages = Languages((tag for _, names, _ in found for tag in names), language)
    ids = {name: concept.id for concept, _, _ in found for name in (concept.code, concept.uri) if name}
    concepts = [
        replace(
            concept,
            name=languages.pick(names) or concept.code,
            description=languages.pick(definitions) or "",
            parents=tuple(ids.get(parent, parent) for parent in concept.parents),
        )
        for concept, names, definitions in found
    ]
    return Vocabulary(format_name, concepts, languages=languages.offered, language=languages.chosen)
