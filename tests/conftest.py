"""The cast: one desk with an admin and two editors, and an outsider who runs another desk."""

import itertools
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.test import Client
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

import classifier
from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.intake import FILE_CHANNEL, receive
from newsdesk.core import running
from newsdesk.core.desks import default_desk
from newsdesk.core.models import Desk, Job, Membership, Role, User
from newsdesk.review import auto_filing
from newsdesk.review.decisions import Verdict, decide
from newsdesk.review.models import Method
from newsdesk.suggesting import versions, worker
from newsdesk.taxonomy.models import Category
from tests.stories import BEATS, story_about
from tests.web_server import WebServer

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    if not os.environ.get("NEWSDESK_SHARED"):
        pytest.skip("NEWSDESK_SHARED does not name the folder of real corpora and feeds")
    return Path(os.environ["NEWSDESK_SHARED"]).absolute()


@pytest.fixture
def server(settings):
    """A web server of the test's own, at the one private address that Newsdesk is then allowed to use."""
    settings.ALLOW_PRIVATE = ["127.0.0.1"]
    with WebServer() as running_server:
        yield running_server


@pytest.fixture
def desk(db):
    return default_desk()


@pytest.fixture
def other_desk(desk):
    return Desk.objects.create(slug="aerospace", name="Aerospace")


def member(desk, username, role):
    user = User.objects.create_user(username, password="correct horse")
    Membership.objects.create(desk=desk, user=user, role=role)
    return user


@pytest.fixture
def admin(desk):
    return member(desk, "admin", Role.ADMIN)


@pytest.fixture
def editor(desk):
    return member(desk, "editor", Role.EDITOR)


@pytest.fixture
def second_editor(desk):
    return member(desk, "second-editor", Role.EDITOR)


@pytest.fixture
def outsider(other_desk):
    return member(other_desk, "outsider", Role.ADMIN)


@pytest.fixture
def superuser(desk):
    return User.objects.create_superuser("superuser", password="correct horse")


@pytest.fixture
def client_of():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def categories(desk):
    """Fuels > Oil, Gas; Power > Wind, Solar; Markets."""
    made = {}
    for position, (name, parent) in enumerate(
        {
            "Fuels": "",
            "Oil": "fuels",
            "Gas": "fuels",
            "Power": "",
            "Wind": "power",
            "Solar": "power",
            "Markets": "",
        }.items()
    ):
        made[name.lower()] = Category.objects.create(
            desk=desk, name=name, code=name.lower(), parent=made.get(parent), position=position
        )
    return SimpleNamespace(**made)


@pytest.fixture
def new_article(desk):
    """Receives a waiting article; takes the fields of `IncomingArticle`."""
    numbers = itertools.count(1)

    def receive_one(title="", body="", *, desk=desk, **fields):
        number = next(numbers)
        fields.setdefault("external_id", f"story-{number}")
        incoming = IncomingArticle(title=title or f"Story {number}", body=body, **fields)
        return receive(desk, FILE_CHANNEL, [incoming])[0].article

    return receive_one


@pytest.fixture
def file_under(editor):
    def confirm(article, *categories, user=editor, method=Method.SINGLE, **verdict):
        article.refresh_from_db()
        keys = [category.key for category in categories]
        return decide(article.desk, Verdict(article.pk, article.version, keys, **verdict), user, method)

    return confirm


@pytest.fixture
def work(db):
    """Does what a worker would, until nothing is left."""

    def until_idle():
        while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
            running.run(job.pk)
        while (stored := worker.suggest_next_batch()) is not None:
            auto_filing.file_the_certain(stored)

    return until_idle


@pytest.fixture
def live_model(desk, categories):
    """A real model, live on the desk, that knows the five `BEATS`."""
    examples = [
        classifier.Example(
            classifier.Document(*story_about(beat, number=n)), frozenset([getattr(categories, beat).key])
        )
        for beat in BEATS
        for n in range(15)
    ]
    tree = [classifier.Category(c.key, c.name, c.parent_id) for c in vars(categories).values()]
    version = versions.store_version(desk, classifier.train(examples, tree), example_count=len(examples))
    versions.go_live(version)
    return version


@pytest.fixture
def suggested(live_model, new_article, work):
    """Receives a waiting article about these `BEATS`, and has the live model suggest for it."""
    numbers = itertools.count(100)

    def receive_one(*beats, title="", **fields):
        number = next(numbers)
        own_title, body = story_about(*beats, number=number)
        article = new_article(title or own_title, body, **fields)
        work()
        return article

    return receive_one
