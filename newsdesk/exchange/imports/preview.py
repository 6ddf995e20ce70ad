"""What an import would do, as plain data that is stored until the choices change."""

from collections import Counter
from collections.abc import Callable
from typing import IO, Any

from django.utils.text import Truncator

from newsdesk.articles.incoming import CategoryPath, IncomingArticle
from newsdesk.core.errors import Refusal
from newsdesk.exchange.imports import labels
from newsdesk.exchange.imports.survey import read_options, survey
from newsdesk.exchange.models import Import
from newsdesk.exchange.readers import AmbiguousDates, outline
from newsdesk.exchange.readers.streams import unpacked
from newsdesk.taxonomy.tree import SEPARATOR, Tree


def make_preview(run: Import, file: IO[bytes], on_rows: Callable[[int], None] = lambda rows: None) -> dict[str, Any]:
    # The question stays on the page once it has been answered.
    preview: dict[str, Any] = {"ambiguous_date": (run.preview or {}).get("ambiguous_date"), "columns": []}
    try:
        with unpacked(file) as content:
            about = outline(content, read_options(run))
            preview["format"] = about.format
            preview["columns"] = [
                {"heading": _short(column.heading), "field": column.field, "example": _short(column.example)}
                for column in about.columns
            ]
            found = survey(run, content, on_rows=on_rows)
    except AmbiguousDates as question:
        return preview | {"ambiguous_date": _short(question.example)}
    except Refusal as refusal:
        return preview | {"problem": str(refusal)}
    return preview | {
        "ambiguous_date": preview["ambiguous_date"] if run.day_first is not None else None,
        "articles": found.statuses.total(),
        "waiting": found.statuses["waiting"],
        "withdrawn": found.statuses["withdrawn"],
        "filed": found.statuses.total() - found.statuses["waiting"] - found.statuses["withdrawn"],
        "skipped": found.skipped,
        "bad_rows": found.bad_rows,
        "first_bad_rows": [{"line": row.line, "reason": row.reason} for row in found.first_bad_rows],
        "first_articles": [_example(item, run) for item in found.first_articles],
        "categories": list(found.categories.items()),
        "exact_paths": list(found.exact_paths),
    }


def categories_used(run: Import) -> Counter[CategoryPath]:
    return Counter({tuple(path): count for path, count in (run.preview or {}).get("categories", ())})


def missing_categories(run: Import, tree: Tree) -> list[tuple[str, int]]:
    """The previewed file's categories that the tree lacks now, the most used first."""
    exact = set(map(tuple, (run.preview or {}).get("exact_paths", ())))
    unknown = Counter(labels.unknown_categories(tree, categories_used(run), exact))
    return [(SEPARATOR.join(path), count) for path, count in unknown.most_common() if count or not tree.nodes]


def _example(item: IncomingArticle, run: Import) -> dict[str, Any]:
    return {
        "title": _short(item.title),
        "body": _short(item.body),
        "source": item.source,
        "published": f"{item.published.day} {item.published:%b %Y}" if item.published else "",
        "categories": [SEPARATOR.join(path) for path in labels.labels_of(item, for_review=run.for_review)],
    }


def _short(text: str) -> str:
    return Truncator(text[:200].replace("\0", "").encode(errors="replace").decode()).chars(110)
