"""Web pages: the story behind a feed's summary, and the feed behind a site."""

from email.message import EmailMessage

from lxml import etree

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.exchange import outgoing
from newsdesk.exchange.outgoing import Reply, RequestFailed
from newsdesk.exchange.readers.checks import absolute_url
from newsdesk.exchange.readers.limits import MB

MAX_BYTES = 5 * MB
SECONDS = 15
SUMMARY_CHARACTERS = 1000
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")


def is_summary(article: IncomingArticle) -> bool:
    return len(article.body) < SUMMARY_CHARACTERS and bool(article.url) and not article.withdrawn


def fetch_page(url: str) -> Reply:
    reply = outgoing.get(url, max_bytes=MAX_BYTES, seconds=SECONDS, headers={"Accept": "text/html, */*;q=0.1"})
    if not reply.ok:
        raise RequestFailed(f"The server answered {reply.status_line}.")
    if not _is_html(reply):
        raise RequestFailed("The link does not lead to a web page.")
    return reply


def story_on(page: Reply, title: str) -> str:
    """The page's main text, without menus, comments or the headline."""
    import trafilatura

    text = trafilatura.extract(_markup(page), include_comments=False, fast=True) or ""
    paragraphs = [line.strip() for line in text.splitlines() if line.strip()]
    return "\n\n".join(paragraphs[1:] if paragraphs[:1] == [title] else paragraphs)


def feed_linked_from(page: Reply) -> str:
    """The address of the first feed that a web page announces, if this is such a page."""
    root = etree.HTML(page.body[:MAX_BYTES]) if _is_html(page) and page.body.strip() else None
    for link in root.iter("link") if root is not None else ():
        if "alternate" in link.get("rel", "").lower() and link.get("type", "").lower() in _FEED_TYPES:
            return absolute_url(page.url, link.get("href", ""))
    return ""


def _is_html(reply: Reply) -> bool:
    return "html" in reply.headers.get("Content-Type", "text/html").lower()


def _markup(page: Reply) -> str | bytes:
    """Text where the server names its encoding. Otherwise trafilatura works it out."""
    header = EmailMessage()
    try:
        header["Content-Type"] = page.headers.get("Content-Type", "")
        return page.body.decode(header.get_content_charset(""))
    except (LookupError, ValueError):
        return page.body
