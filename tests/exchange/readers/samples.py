"""Small invented files, one for each format."""

import io
import json
import zipfile
from xml.sax.saxutils import escape

import xlsxwriter

from newsdesk.exchange.readers import ReadOptions, Row, read_articles


def results(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return list(read_articles(io.BytesIO(data), ReadOptions(**options)))


def articles(content, **options):
    found = results(content, **options)
    assert all(isinstance(result, Row) for result in found), found
    return [result.article for result in found]


def xlsx(*sheets, at=(0, 0)):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "dd/mm/yy", "strings_to_formulas": False}) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(at[0] + number, at[1], row)
    return buffer.getvalue()


def ods(rows, repeated=1):
    cell = '<table:table-cell office:value-type="string" table:number-columns-repeated="{}"><text:p>{}</text:p>'
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeated}">'
        + "".join(cell.format(repeated, escape(value)) + "</table:table-cell>" for value in row)
        + "</table:table-row>"
        for row in rows
    )
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="One">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return buffer.getvalue()


def rss(items, declaration=""):
    return f'{declaration}<rss version="2.0"><channel><title>Grid Daily</title>{items}</channel></rss>'


def newsml(
    meta="", kind="ninat:text", content="<inlineXML><html><body><p>One.</p><p>Two.</p></body></html></inlineXML>"
):
    return f"""<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" guid="urn:w:1" version="3">
      <itemMeta><itemClass qcode="{kind}"/><provider literal="Wire"/>
        <versionCreated>2026-03-01T09:30:00+10:30</versionCreated>{meta}</itemMeta>
      <contentMeta><urgency>2</urgency><subject qcode="m:1"><name>energy</name></subject>
        <headline role="h:sub">Second deck</headline><headline>Dam opens</headline></contentMeta>
      <contentSet>{content}</contentSet></newsItem>"""


def nitf(attributes="", docdata="", text="One.", doctype=""):
    return f"""{doctype}<nitf><head><title>slug</title><docdata {attributes}><doc-id id-string="n-1_2"/>
      <date.issue norm="20260301T093000+0100"/>{docdata}</docdata></head>
      <body><body.head><hedline><hl1>Dam opens</hl1></hedline></body.head>
      <body.content><p>{text}</p></body.content></body></nitf>"""


def post(title, slugs=(), status="publish", more="", text="One.\n\nTwo."):
    terms = "".join(f'<category domain="category" nicename="{slug}">{slug}</category>' for slug in slugs)
    return f"""<item><title>{title}</title><guid>site/?p={title}</guid>
      <content:encoded><![CDATA[{text}]]></content:encoded><wp:post_date_gmt>2026-03-01 09:30:00</wp:post_date_gmt>
      <wp:status>{status}</wp:status><wp:post_type>post</wp:post_type>{terms}{more}</item>"""


def wordpress(*posts):
    tree = [
        ("oil", "Oil &amp; gas", "energy"),
        ("energy", "Energy", ""),
        ("brent", "Brent", "oil"),
        ("arts", "Arts", ""),
    ]
    categories = "".join(
        f"<wp:category><wp:category_nicename>{slug}</wp:category_nicename><wp:category_parent>{parent}"
        f"</wp:category_parent><wp:cat_name><![CDATA[{name}]]></wp:cat_name></wp:category>"
        for slug, name, parent in tree
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?><rss xmlns:wp="http://wordpress.org/export/1.2/"
      xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><title>Grid Daily</title>
      {categories}{"".join(posts)}</channel></rss>"""


CSV = """id,title,body,published,categories
1,Café prices rise in Zürich,"Roasters said, ""beans"" cost more.

It’s the third rise – in a year.",2026-03-01,Food > coffee;Markets
2,Oil falls <CSN>,Crude fell.,2026-03-25,Energy
"""
NINJS = {
    "uri": "urn:w:1",
    "version": "2",
    "versionCreated": "2026-03-01T09:30:00Z",
    "headlines": [{"role": "sub", "value": "Second deck"}, {"role": "main", "value": "Dam opens"}],
    "bodies": [{"contentType": "text/plain", "value": "x"}, {"contentType": "text/html", "value": "<p>One.<p>Two."}],
    "subjects": [{"name": "energy"}],
}
JSON_FEED = {
    "version": "https://jsonfeed.org/version/1.1",
    "title": "Grid Daily",
    "items": [{"id": 7, "url": "/dam", "title": "Dam <b>", "content_html": "<p>One.</p>", "tags": ["hydro"]}],
}
RECORD = {"id": "a", "title": "Dam", "body_html": "<p>One.", "published": "2026-03-01", "categories": ["A > b"]}
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Grid Daily</title><entry><id>tag:g,1</id>
  <title>Oil &lt;CSN&gt;</title><link href="/oil"/><updated>2026-03-01T09:30:00Z</updated>
  <summary>A longer teaser</summary>
  <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>One.</p></div></content></entry></feed>"""
EVERY_FORMAT = {
    "csv": CSV,
    "jsonl": f"{json.dumps(RECORD)}\n" * 2,
    "ninjs": json.dumps(NINJS, indent=1),
    "json-feed": json.dumps(JSON_FEED),
    "atom": ATOM,
    "rss": rss("<item><title>A &amp; B</title><pubDate>Sun, 01 Mar 2026 09:30:00 PST</pubDate></item>"),
    "newsml": newsml("<embargoed>2026-03-02T00:00:00Z</embargoed>"),
    "nitf": nitf(),
    "wordpress": wordpress(post("Dam", ["brent"])),
}
