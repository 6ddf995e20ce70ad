"""The tree as a file, in each of the formats that can also be imported."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from urllib.parse import quote

from newsdesk.exchange.exports.tables import csv_lines, list_cell
from newsdesk.exchange.exports.workbook import workbook
from newsdesk.exchange.vocabularies.skos import SKOS
from newsdesk.taxonomy.draft import distinct
from newsdesk.taxonomy.tree import OWN_URI, Node, Tree

_NOT_IN_A_URI = re.compile(r'[\s<>"{}|\\^`]')
_OPTIONAL_COLUMNS: dict[str, Callable[[Node], str]] = {
    "description": lambda node: node.description,
    "keywords": lambda node: list_cell(keyword.replace(",", "\\,") for keyword in node.keywords),
    "aliases": lambda node: list_cell(node.aliases),
    "uri": lambda node: node.uri,
    "folded_codes": lambda node: list_cell(node.folded_codes),
    "retired": lambda node: "yes" if node.retired else "",
}


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    extension: str
    content_type: str
    # Takes the tree and the desk's language.
    write: Callable[[Tree, str], bytes]


def _csv(tree: Tree, language: str) -> bytes:
    return "".join(csv_lines(_own_rows(tree))).encode()


def _xlsx(tree: Tree, language: str) -> bytes:
    headings, *rows = _own_rows(tree)
    return b"".join(workbook(headings, rows, dict.fromkeys(headings, 28)))


def _text(tree: Tree, language: str) -> bytes:
    return "".join(f"{node.path}\n" for node in tree.active).encode()


def _annif(tree: Tree, language: str) -> bytes:
    # Annif's subjects are flat, so the label carries the parent.
    return "".join(f"<{_uri(node)}>\t{node.path}\t{node.code}\n" for node in tree.active).encode()


def _iab(tree: Tree, language: str) -> bytes:
    rows: list[Sequence[str]] = [("Unique ID", "Parent", "Name", "Tier 1", "Tier 2")]
    for node in tree.active:
        tiers = (node.parent_name, node.name) if node.parent_key else (node.name, "")
        rows.append((node.code, _parent_code(tree, node), node.name, *tiers))
    return "".join(csv_lines(rows, separator="\t")).encode()


def _iptc(tree: Tree, language: str) -> bytes:
    concepts = []
    for node in _listed(tree):
        optional = {
            "definition": node.description and {language: node.description},
            "broader": node.parent_key and [_uri(tree.nodes[node.parent_key])],
            "narrower": [child.code for child in tree.children(node.key)],
            "retired": node.retired and _retired_since(node),
        }
        concept = {
            "uri": _uri(node),
            "qcode": node.code,
            "type": [f"{SKOS}Concept"],
            "prefLabel": {language: node.name},
        }
        concepts.append(concept | {name: value for name, value in optional.items() if value})
    scheme = {
        "uri": OWN_URI,
        "type": f"{SKOS}ConceptScheme",
        "hasTopConcept": [_uri(node) for node in tree.children(None)],
        "conceptSet": concepts,
    }
    return json.dumps(scheme, ensure_ascii=False, indent=1).encode()


def _skos(tree: Tree, language: str) -> bytes:
    from rdflib import Literal

    def text(value: str) -> str:
        return Literal(value, lang=language).n3()

    # Written concept by concept, because rdflib's serializer would lose the tree's order.
    blocks = [f"@prefix skos: <{SKOS}> .\n@prefix owl: <http://www.w3.org/2002/07/owl#> ."]
    blocks.append(f"<{OWN_URI}> a skos:ConceptScheme .")
    for node in _listed(tree):
        parent = tree.nodes.get(node.parent_key or "")
        facts = [
            f"<{_uri(node)}> a skos:Concept",
            f"skos:inScheme <{OWN_URI}>",
            f"skos:broader <{_uri(parent)}>" if parent else f"skos:topConceptOf <{OWN_URI}>",
            f"skos:notation {Literal(node.code).n3()}",
            f"skos:prefLabel {text(node.name)}",
            *(f"skos:altLabel {text(alias)}" for alias in node.aliases),
            f"skos:definition {text(node.description)}" if node.description else "",
            "owl:deprecated true" if node.retired else "",
        ]
        blocks.append(" ;\n    ".join(filter(None, facts)) + " .")
    return ("\n\n".join(blocks) + "\n").encode()


def _own_rows(tree: Tree) -> list[Sequence[str]]:
    """`code,parent,name`, and then only the columns that some category fills."""
    nodes = _listed(tree)
    extra = {heading: cell for heading, cell in _OPTIONAL_COLUMNS.items() if any(map(cell, nodes))}
    rows = (
        (node.code, _parent_code(tree, node), node.name, *(cell(node) for cell in extra.values())) for node in nodes
    )
    return [("code", "parent", "name", *extra), *rows]


def _listed(tree: Tree) -> list[Node]:
    """A merged category has no row: its names and codes become its target's aliases."""
    nodes = {key: node for key, node in tree.nodes.items() if not node.merged_into}
    for merged in tree.nodes.values():
        if merged.merged_into and (found := tree.resolve(merged.key)):
            target = nodes[found.key]
            nodes[target.key] = replace(
                target,
                aliases=tuple(distinct([target.name, *target.aliases, merged.name, *merged.aliases])[1:]),
                folded_codes=tuple(distinct([*target.folded_codes, merged.code, merged.uri, *merged.folded_codes])),
            )
    return list(nodes.values())


def _parent_code(tree: Tree, node: Node) -> str:
    return tree.nodes[node.parent_key].code if node.parent_key else ""


def _uri(node: Node) -> str:
    return _NOT_IN_A_URI.sub(lambda found: quote(found[0]), node.uri) or OWN_URI + node.key


def _retired_since(node: Node) -> str:
    since = datetime.fromtimestamp(node.absences[-1][0], UTC) if node.absences else node.created
    return since.isoformat(timespec="seconds")


FORMATS = {
    "csv": Format("CSV", "csv", "text/csv; charset=utf-8", _csv),
    "xlsx": Format("Excel", "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _xlsx),
    "text": Format("Text list", "txt", "text/plain; charset=utf-8", _text),
    "skos": Format("SKOS (Turtle)", "ttl", "text/turtle; charset=utf-8", _skos),
    "iptc": Format("IPTC NewsCodes (JSON)", "json", "application/json", _iptc),
    "iab": Format("IAB layout (TSV)", "tsv", "text/tab-separated-values; charset=utf-8", _iab),
    "annif": Format("Annif subjects (TSV)", "tsv", "text/tab-separated-values; charset=utf-8", _annif),
}
