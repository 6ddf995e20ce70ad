"""Every page, on a desk where everything that people or sources can write holds markup."""

import io
import json
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from django.db import transaction
from playwright.sync_api import expect

from newsdesk.core.models import Desk, Job, User
from newsdesk.exchange.imports.importing import import_file
from newsdesk.exchange.models import Delivery, Feed, Webhook
from newsdesk.learning import tallying
from newsdesk.learning.training import train_now
from newsdesk.taxonomy.adding import add_paths
from newsdesk.taxonomy.models import Category
from tests.route_samples import SAMPLES
from tests.stories import BEATS, story_about
from tests.test_access import MEMBERS_ONLY, PART

# It breaks out of an attribute, a text area, a title or a chart, and needs no ">" to do so: that parts a category path.
BARE = """"' data-planted='1" data-planted="1 <b data-planted """
MARKUP = f"</textarea></title></svg>{BARE}><img src=x data-planted>"
ADDRESS = "javascript:alert(1)"
PLANTED = "[data-planted], [href^='javascript:' i], [src^='javascript:' i], [action^='javascript:' i]"


def marked(beat, number, **fields):
    title, body = story_about(beat, number=number)
    story = {"id": f"{beat}{number}{MARKUP}", "title": f"{title} {MARKUP}", "body": f"{body}\n\n{MARKUP}"}
    return story | {"source": f"{beat} {MARKUP}"} | fields


def import_stories(desk, stories):
    return import_file(desk, io.BytesIO("\n".join(map(json.dumps, stories)).encode()), f"{MARKUP}.jsonl")


@pytest.fixture
def planted(transactional_db, request, desk, other_desk, superuser, admin, editor, categories, file_under, work):
    """An address for each page."""
    for category in vars(categories).values():
        category.name += f" {MARKUP}"
        category.description, category.uri, category.aliases = MARKUP, ADDRESS, [category.code + MARKUP]
        category.save()
    (newcomer,) = add_paths(desk, [(f"New {BARE}",)], by=editor)
    Category.objects.filter(pk=newcomer.key).update(keywords=[MARKUP, "crude"])
    Desk.objects.update(name=MARKUP)
    User.objects.update(first_name=MARKUP)
    desk.refresh_from_db(), editor.refresh_from_db()

    archive = import_stories(desk, [marked(beat, n, categories=[beat]) for beat in BEATS for n in range(15)])
    train_now(desk)
    import_stories(desk, [marked("oil", 20), marked("oil", 21), marked("oil", 21, id="twin")])
    refused = import_stories(desk, [marked("oil", 20, title=f"Revised {MARKUP}"), marked("gas", 22, published=MARKUP)])
    desk.articles.update(url=ADDRESS, hints=[MARKUP])
    work()
    waiting, decided, twin = desk.articles.waiting().order_by("pk")[:3]
    file_under(decided, categories.oil, suggestion_set_id=decided.suggestion_sets.get(is_current=True).pk)
    file_under(twin, categories.gas)
    tallying.catch_up(desk)

    real = {
        "article_id": [waiting.pk, decided.pk],
        "category_key": [categories.oil.key, newcomer.key],
        "change_id": [desk.category_changes.latest("pk").pk],
        "import_id": [archive.pk, refused.pk],
        "person_id": [editor.pk],
        "version_id": [desk.model_versions.get().pk],
    }
    cast = SimpleNamespace(desk=desk, admin=admin, fixture=request.getfixturevalue)
    for part in sorted({part for route in MEMBERS_ONLY for part in PART.findall(route)} - real.keys()):
        real[part] = [SAMPLES[part](cast)]
    Feed.objects.update(name=MARKUP, url=ADDRESS, problem=MARKUP, warning=MARKUP, failures=1)
    Webhook.objects.update(name=MARKUP, url=ADDRESS, problem=MARKUP, failures=1)
    Delivery.objects.update(answer=MARKUP, body=MARKUP, article_id=decided.pk, attempts=1)
    Job.objects.update(message=MARKUP)
    return {
        "/" + PART.sub(lambda part, at=at: str(real[part[1]][at]), route) for route in MEMBERS_ONLY for at in (0, -1)
    }


def is_page(client, address):
    with transaction.atomic():
        answer = client.get(address)
        transaction.set_rollback(True)
    is_download = "attachment" in answer.get("Content-Disposition", "")
    return answer.status_code == 200 and answer["Content-Type"].startswith("text/html") and not is_download


def test_markup_stays_text_on_every_page(planted, superuser, page_of, client_of):
    client = client_of(superuser)
    pages = [address for address in sorted(planted) if is_page(client, address)]
    pages += ["/articles/?status=reviewed", f"/search/?q={quote(MARKUP)}", f"/articles/?since={quote(MARKUP)}"]
    page, showing_it = page_of(superuser, "/healthz"), []

    def check(what):
        assert page.locator(PLANTED).count() == 0, what
        if "<b data-planted" in "".join(page.locator("main").all_text_contents()):
            showing_it.append(what)

    for address in pages:
        page.goto(address)
        check(address)

    page.goto("/try/")
    page.get_by_label("Text").fill(f"{BEATS['oil']} {MARKUP}")
    page.get_by_role("button", name="Suggest categories").click()
    expect(page.get_by_role("main")).to_contain_text(f"Oil {MARKUP}")
    check("try it")

    page.goto("/review/")
    page.get_by_label("Find a category").fill("solar")
    expect(page.get_by_role("listbox")).to_contain_text("data-planted")
    check("the finder")
    page.keyboard.press("Enter")
    check("an added category")
    for button in ("Why?", "Versions", "Pass on"):
        page.get_by_role("button", name=button).first.click()
        expect(page.get_by_role("dialog")).to_be_visible()
        check(button)
        page.keyboard.press("Escape")
    page.get_by_role("button", name="Tidy").click()
    expect(page.get_by_role("textbox", name="Title", exact=True)).to_have_value(f"Revised {MARKUP}")
    check("tidying")

    assert len(showing_it) > 30
