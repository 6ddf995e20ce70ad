"""The demo: an energy desk of made-up stories, with a trained model and a queue to review."""

from django.conf import settings

from newsdesk.core.models import Desk
from newsdesk.exchange.imports.importing import import_file
from newsdesk.exchange.vocabularies.reading import read_vocabulary
from newsdesk.learning.training import train_now
from newsdesk.taxonomy.importing import import_vocabulary

FOLDER = settings.ASSETS / "fixtures" / "demo"


def load(desk: Desk) -> None:
    """Every step can be repeated, so a start that was cut short is finished by the next."""
    with (FOLDER / "categories.csv").open("rb") as stream:
        import_vocabulary(desk, read_vocabulary(stream, desk.language), "categories.csv")
    for name in ("archive.jsonl", "waiting.jsonl"):
        with (FOLDER / name).open("rb") as stream:
            import_file(desk, stream, name)
    train_now(desk)
    Desk.objects.filter(pk=desk.pk).update(name="Energy", is_demo=True)
