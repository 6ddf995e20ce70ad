import io
import json

import pytest

from newsdesk.core.errors import Refusal
from newsdesk.exchange.vocabularies.reading import read_vocabulary
from newsdesk.taxonomy.matching import find
from newsdesk.taxonomy.tree import tree_of
from tests.tree_changes import import_text, paths

TURTLE = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
:cup a skos:Concept ; skos:prefLabel "cup"@en ; skos:broader :football .
:sport a skos:Concept ; skos:prefLabel "sport"@en, "urheilu"@fi ; skos:narrower :football ; skos:notation "15" .
:football a skos:Concept ; skos:prefLabel "football"@en ; skos:altLabel "soccer"@en, "futis"@fi .
:doping a skos:Concept ; skos:prefLabel "doping"@en ; skos:broader :cup, :sport .
:gone a skos:Concept ; skos:prefLabel "gone"@en ; <http://www.w3.org/2002/07/owl#deprecated> true .
:group a skos:Collection ; skos:prefLabel "a collection"@en .
"""
RDF_XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE rdf:RDF [{entities}]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2004/02/skos/core#">
  <Concept rdf:about="&base;a"><prefLabel>{label}</prefLabel>
    <narrower><Concept rdf:about="&base;b"><prefLabel>Cinéma</prefLabel></Concept></narrower></Concept>
</rdf:RDF>"""
BASE = '<!ENTITY base "http://example.org/">'
REAL_FILES = (
    *("annif-subjects.tsv", "iab-content-1.0.tsv", "iab-content-3.1.tsv", "yso-archaeology.ttl"),
    *("iptc-mediatopics.json", "iptc-mediatopics-g2.xml", "iptc-mediatopics.xlsx", "iptc-mediatopics-old-skos.rdf"),
)


def media_topics(*concepts):
    records = [
        {"uri": f"http://example.org/{code}", "qcode": f"medtop:{code}", "prefLabel": {"en-GB": name}, **more}
        for code, name, more in concepts
    ]
    return json.dumps({"conceptSet": records})


def test_skos_keeps_codes_and_uris_and_takes_the_shortest_way_up(desk):
    import_text(desk, TURTLE)

    tree = tree_of(desk)
    assert paths(desk) == ["sport", "sport > football", "sport > doping"]
    assert (tree.active[0].code, tree.active[0].uri) == ("15", "http://example.org/sport")
    assert tree.active[1].aliases == ("soccer", "cup")
    assert find(tree, "http://example.org/cup").name == "football"


def test_another_language_renames_and_falls_back_where_it_has_no_name(desk):
    import_text(desk, TURTLE)
    import_text(desk, TURTLE, language="fi")

    assert paths(desk) == ["urheilu", "urheilu > football", "urheilu > doping"]


def test_rdf_xml_may_shorten_addresses_with_entities(desk):
    import_text(desk, RDF_XML.format(entities=BASE, label="Arts").encode("latin-1"))

    assert [(node.path, node.uri) for node in tree_of(desk).active][1] == ("Arts > Cinéma", "http://example.org/b")


def test_rdf_xml_cannot_read_another_file(desk, tmp_path):
    (secret := tmp_path / "secret").write_text("Hidden")
    entities = f'{BASE}<!ENTITY other SYSTEM "{secret.as_uri()}">'

    with pytest.raises(Refusal, match="damaged"):
        import_text(desk, RDF_XML.format(entities=entities, label="&other;").encode("latin-1"))


def test_a_newer_release_renames_and_retires(desk):
    import_text(desk, media_topics((1, "arts", {}), (2, "opera", {"broader": ["medtop:1"]})))
    retired = {"broader": ["medtop:1"], "retired": "2026-01-01"}
    import_text(desk, media_topics((1, "culture", {}), (2, "opera", retired), (3, "mime", retired)))

    assert [(node.path, node.retired) for node in tree_of(desk).nodes.values()] == [
        ("culture", False),
        ("culture > opera", True),
    ]


def test_annifs_subjects_may_have_homonyms_and_withdrawn_lines(desk):
    import_text(desk, "<urn:x:1>\tbanks, rivers\t10\n<urn:x:2>\t\t\n<urn:x:3>\tbanks, rivers\t11\n")

    assert [(node.name, node.code) for node in tree_of(desk).active] == [
        ("banks, rivers", "10"),
        ("banks, rivers (2)", "11"),
    ]


def test_annifs_csv_has_a_column_for_each_language(desk):
    import_text(desk, "uri,notation,label_fi,label_en\nhttp://example.org/1,,urheilu,sport")

    assert paths(desk) == ["sport"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (TURTLE[:200], "damaged or cut short"),
        ("@prefix : <urn:x:> . :a :b " + "[ :b " * 5000, "nested too deeply"),
        ('{"a":' * 5000, "nested too deeply"),
        ('{"conceptSet": [{"uri": 5}]}', "not IPTC's list"),
        ('{"conceptSet": [{"uri": "urn:x", "prefLabel": "a\\u0000"}]}', "cannot be read"),
        ('<rss version="2.0"><channel/></rss>', "not SKOS"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_vocabulary_is_refused(content, reason):
    with pytest.raises(Refusal, match=reason):
        read_vocabulary(io.BytesIO(content.encode()))


@pytest.mark.parametrize("name", REAL_FILES)
def test_other_producers_files_give_the_levels_that_were_counted_in_them(desk, shared, name):
    lines = map(json.loads, (shared / "formats/expected.jsonl").read_text().splitlines())
    expected = next(line.get("active", line) for line in lines if line["file"] == f"taxonomy/{name}")
    imported = import_text(desk, (shared / "formats/taxonomy" / name).read_bytes())

    levels = [bool(node.parent_key) for node in tree_of(desk).active]
    assert (levels.count(False), levels.count(True)) == (expected["top_level"], expected["second_level"])
    assert any(f"aliases: {expected['deeper']:,} concepts" in note for note in imported.notes) == bool(
        expected["deeper"]
    )
