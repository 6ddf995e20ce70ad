"""A value for each variable part of an address. Parts named `…_id` or `…_key` are records of the cast's desk."""

from django.utils import timezone

from newsdesk.core import jobs
from newsdesk.taxonomy.adding import add_paths

SAMPLES = {}


def sample(maker):
    SAMPLES[maker.__name__] = maker
    return maker


@sample
def article_id(cast):
    return cast.fixture("new_article")().pk


@sample
def category_key(cast):
    return cast.fixture("categories").oil.key


@sample
def import_id(cast):
    return cast.desk.imports.create(name="archive.csv").pk


@sample
def job_id(cast):
    return jobs.queue(cast.desk, "sample").pk


@sample
def person_id(cast):
    return cast.fixture("second_editor").pk


@sample
def desk_id(cast):
    return cast.desk.pk


@sample
def feed_id(cast):
    return cast.desk.feeds.create(url="https://feeds.example/rss").pk


@sample
def webhook_id(cast):
    return cast.desk.webhooks.create(url="https://cms.example/", cursor=0, tree_stamp=cast.desk.tree_stamp, codes={}).pk


@sample
def delivery_id(cast):
    return cast.desk.webhooks.get(pk=webhook_id(cast)).deliveries.create(type="webhook.test").pk


@sample
def version_id(cast):
    return cast.desk.model_versions.create(number=1).pk


@sample
def unknown(cast):
    return "articles/"


@sample
def token_id(cast):
    return cast.desk.tokens.get_or_create(user=cast.admin, name="CMS")[0].pk


@sample
def article_key(cast):
    return cast.fixture("new_article")().key


@sample
def tuning_id(cast):
    return cast.desk.tunings.create(minutes=1, settings={}, last_decision_id=0, finished=timezone.now()).pk


@sample
def change_id(cast):
    add_paths(cast.desk, [("Weather",)])
    return cast.desk.category_changes.get().pk
