from django.apps import AppConfig
from django.db.models.signals import post_migrate

from newsdesk.articles.search.index import install


class ArticlesConfig(AppConfig):
    name = "newsdesk.articles"

    def ready(self) -> None:
        # Not a migration: SQLite drops a table's triggers whenever a later migration rebuilds that table.
        post_migrate.connect(install, sender=self)
