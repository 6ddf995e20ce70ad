"""A WordPress export (WXR): its published posts, filed under its categories."""

import html
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from typing import IO

from newsdesk.articles.incoming import CategoryPath, IncomingArticle
from newsdesk.exchange.readers import limits
from newsdesk.exchange.readers.checks import item_result
from newsdesk.exchange.readers.dates import first_date
from newsdesk.exchange.readers.markup import html_to_text
from newsdesk.exchange.readers.results import ReadOptions, Result
from newsdesk.exchange.readers.xml_files import Element, elements, find_all, text_at

_CONTENT = "{http://purl.org/rss/1.0/modules/content/}encoded"
_OTHER_TYPES = {"attachment": "attachment", "page": "page", "nav_menu_item": "menu item"}
_OTHER_STATUSES = {"draft": "draft", "future": "scheduled post", "private": "private post"}
# Only WordPress's own shortcodes, and others with settings: "[sic]" is the author's text.
_SHORTCODE = re.compile(
    r"\[/?(?:caption|wp_caption|gallery|audio|video|playlist|embed|(?:vc|et_pb)_\w+)\b[^\[\]]*\]|\[\w+ \w+=[^\[\]]*\]"
)

# WordPress puts this category, in the site's language, on every post that nobody filed.
_UNFILED = frozenset(
    {"uncategorized", "uncategorised", "nicht-kategorisiert", "non-classe", "sin-categoria", "senza-categoria"}
    | {"sem-categoria", "geen-categorie", "okategoriserade", "ikke-kategoriseret", "bez-kategorii", "bez-rubriki"}
)
_PRIMARY_CATEGORY = ("_yoast_wpseo_primary_category", "rank_math_primary_category")


class _Tree:
    """The site's categories by slug. Those below the second level count as their ancestor on that level."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[str, str]] = {}
        self._slugs_by_name: dict[str, str] = {}
        self.slugs_by_id: dict[str, str] = {}

    def add(self, element: Element) -> None:
        if slug := text_at(element, "category_nicename"):
            self._entries[slug] = text_at(element, "cat_name"), text_at(element, "category_parent")
        elif text_at(element, "term_taxonomy") == "category":
            slug = text_at(element, "term_slug")
            self._entries.setdefault(slug, (text_at(element, "term_name"), text_at(element, "term_parent")))
        else:
            return
        self._slugs_by_name.setdefault(self._entries[slug][0], slug)
        self.slugs_by_id[text_at(element, "term_id")] = slug

    def path(self, slug: str, name: str = "") -> CategoryPath:
        slug = slug or self._slugs_by_name.get(name, "")
        if (slug or name).lower() in _UNFILED:
            return ()
        names: list[str] = []
        while slug in self._entries and len(names) < limits.NESTING:
            own_name, parent = self._entries[slug]
            # Until version 3.1, WordPress wrote the parent's name where it now writes the slug.
            slug = parent if parent in self._entries else self._slugs_by_name.get(parent, "")
            names.append(own_name)
        levels = (" ".join(html.unescape(level).split()) for level in reversed(names or [name]))
        return tuple(level[: limits.NAME_CHARACTERS] for level in levels if level)[:2]

    def paths(self) -> tuple[CategoryPath, ...]:
        return tuple(dict.fromkeys(filter(None, map(self.path, self._entries))))


def read_wordpress(content: IO[bytes], options: ReadOptions) -> Iterator[Result]:
    tree, site = _read_head(content)
    for item in elements(content, "item"):
        yield item_result(item.sourceline, partial(_article, item, tree, site))


def wordpress_categories(content: IO[bytes]) -> tuple[CategoryPath, ...]:
    return _read_head(content)[0].paths()


def _read_head(content: IO[bytes]) -> tuple[_Tree, str]:
    """The tree and the site's name, which come before the posts."""
    tree, site = _Tree(), ""
    for element in elements(content, "title", "category", "term", "item"):
        if element.tag == "item":
            break
        if element.tag == "title" and element.getparent().tag == "channel":
            site = html.unescape(element.text or "")
        tree.add(element)
    return tree, site


def _article(item: Element, tree: _Tree, site: str) -> IncomingArticle | str:
    if (kind := text_at(item, "post_type") or "post") != "post":
        return _OTHER_TYPES.get(kind, "other item")
    if (status := text_at(item, "status")) != "publish":
        return _OTHER_STATUSES.get(status, "unpublished post")
    if text_at(item, "post_password"):
        return "protected post"
    terms = [(term.get("domain", "category"), term) for term in find_all(item, "category")]
    ticked = [term for domain, term in terms if domain == "category"]
    # Old versions list each category twice, and only the one with a slug tells namesakes apart.
    ticked = [term for term in ticked if term.get("nicename")] or ticked
    primary = _primary_slug(item, tree)
    ticked.sort(key=lambda term: term.get("nicename") != primary)
    paths = [tree.path(term.get("nicename", ""), term.text or "") for term in ticked]
    # Editors tick a parent along with its child, which implies it.
    implied = {path[:1] for path in paths if len(path) == 2}
    return IncomingArticle(
        title=html_to_text(item.findtext("title", "")),
        body=_plain(item.findtext(_CONTENT, "")) or _plain(text_at(item, "encoded", "description")),
        external_id=text_at(item, "guid", "post_id"),
        url=text_at(item, "link"),
        source=site,
        published=_gmt(item, "post_date_gmt") or first_date(text_at(item, "post_date"), text_at(item, "pubDate")),
        categories=tuple(path for path in paths if path and path not in implied),
        hints=tuple(html.unescape(term.text or "") for domain, term in terms if domain in ("post_tag", "tag")),
        updated=_gmt(item, "post_modified_gmt"),
    )


def _primary_slug(item: Element, tree: _Tree) -> str:
    """WordPress lists a post's categories by name. The common SEO plugins record which comes first."""
    for meta in find_all(item, "postmeta"):
        if text_at(meta, "meta_key") in _PRIMARY_CATEGORY and (term_id := text_at(meta, "meta_value")):
            return tree.slugs_by_id.get(term_id, "")
    return ""


def _gmt(item: Element, name: str) -> datetime | None:
    moment = first_date(text_at(item, name))
    return moment.replace(tzinfo=UTC) if moment else None


def _plain(post: str) -> str:
    # The classic editor stores paragraphs as empty lines, and adds the tags when it shows the post.
    return html_to_text(re.sub(r"\n[ \t\r]*\n", "<p>", _SHORTCODE.sub(" ", post)))
