import pytest
from django.utils import timezone

from newsdesk.exchange.feeds import following, polling
from newsdesk.exchange.models import Feed


@pytest.fixture
def follow(transactional_db, desk):
    def add(url, **settings):
        feed = Feed(desk=desk, url=url, **settings)
        following.save_feed(feed)
        return feed

    return add


@pytest.fixture
def poll():
    """Lets the feed's time come, polls what is due, and reads the feed again."""

    def run(feed):
        Feed.objects.filter(pk=feed.pk).update(due=timezone.now())
        for thread in polling.poll_due_feeds():
            thread.join()
        feed.refresh_from_db()
        return feed

    return run
