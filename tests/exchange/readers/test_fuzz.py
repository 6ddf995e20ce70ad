"""Damaged files give articles, bad rows or one clear refusal, and never another exception."""

import gzip
import json
import os
import random

import pytest

from newsdesk.exchange.readers import BadRow, Row, UnreadableFile
from tests.exchange.readers.samples import EVERY_FORMAT, JSON_FEED, NINJS, RECORD, ods, results, xlsx

ROUNDS = int(os.environ.get("NEWSDESK_FUZZ_ROUNDS", 200))
PIECES = [
    *(bytes([byte]) for byte in b"\0\xff\xc3\"'\n\r<>&[]{},;:\\-"),
    *(b"\\ud800", b"\\u0000", b"&#xD800;", b"&#0;", b"&#99999999999;", b"<![CDATA[", b"<!--", b"9" * 30, b"//["),
]
ODD_VALUES = [None, True, -1, 1e300, float("nan"), "", " ", "\0", "\ud800", "//[", [], [None], [[1]], {}, [{"name": 1}]]


def damaged(content, chance):
    data = bytearray(content)
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(data) + 1)
        copied = data[chance.randrange(len(data) + 1) :][:40]
        data[start : start + chance.choice([0, 0, 1, 8, 60])] = chance.choice([b"", copied, *chance.sample(PIECES, 3)])
    return bytes(data)


def assert_handled(content):
    try:
        found = results(content)
    except UnreadableFile as refusal:
        texts = [str(refusal)]
    else:
        texts = [result.reason for result in found if isinstance(result, BadRow)]
        for article in (result.article for result in found if isinstance(result, Row)):
            assert article.title or article.body or article.withdrawn
            texts += [article.title, article.body, article.external_id, article.url, article.source, article.key]
            texts += [*article.hints, *(name for path in article.categories for name in path)]
    # Every database must be able to store it.
    assert b"\0" not in "".join(texts).encode(), content


@pytest.mark.parametrize("name", EVERY_FORMAT)
def test_damaged_text_formats(name):
    chance = random.Random(name)
    for _ in range(ROUNDS):
        assert_handled(damaged(EVERY_FORMAT[name].encode(), chance))


def test_damaged_containers():
    chance = random.Random(1)
    for content in (xlsx([["title"], ["A"]]), ods([["title"], ["A"]]), gzip.compress(b"title\nA\n", mtime=0)):
        for _ in range(ROUNDS // 20):
            assert_handled(damaged(content, chance))


@pytest.mark.parametrize("value", ODD_VALUES, ids=ascii)
def test_any_json_value_in_any_place(value):
    for name in [*RECORD, *NINJS, "key", "status", "hints", "url", "type", "keywords", "infosources", "embargoed"]:
        assert_handled(json.dumps(RECORD | {name: value}))
        assert_handled(json.dumps(NINJS | {name: value}))
    for name in JSON_FEED["items"][0]:
        assert_handled(json.dumps(JSON_FEED | {"items": [JSON_FEED["items"][0] | {name: value}, value]}))
