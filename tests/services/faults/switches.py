"""Settings for an installation with faults that a test switches on, each by a file in the data folder."""

import os
import time
from functools import wraps

from django.apps import AppConfig

from newsdesk.settings import *  # noqa: F403
from newsdesk.settings import HOME, INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.Switches"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


class Switches(AppConfig):
    name = "tests.services.faults"

    def ready(self):
        from celery import Celery

        import classifier
        from newsdesk.learning import training
        from newsdesk.suggesting import storing

        storing.replace = halting_after(storing.replace, "batch")
        training.store_findings = halting_after(training.store_findings, "saving")
        classifier.train = halting_after(classifier.train, "training")
        classifier.Model.suggest = choking(classifier.Model.suggest)
        Celery.send_task = repeating(Celery.send_task)
        # Other tests keep every core busy, and would starve a trainer that gives way to them.
        os.nice = int


def halting_after(step, name):
    """While the file `halt NAME` exists, a process stands still after this step, and says so in `halted NAME`."""

    @wraps(step)
    def halting(*args, **kwargs):
        result = step(*args, **kwargs)
        if (HOME / f"halt {name}").exists():
            (HOME / f"halted {name}").write_text(str(os.getpid()))
        while (HOME / f"halt {name}").exists():
            time.sleep(0.05)
        return result

    return halting


def choking(suggest):
    def choke_on_poison(model, documents, *args, **kwargs):
        documents = list(documents)
        if any("Poison" in document.title for document in documents):
            raise ZeroDivisionError
        return suggest(model, documents, *args, **kwargs)

    return choke_on_poison


def repeating(send):
    def send_twice(*args, **kwargs):
        if (HOME / "send twice").exists():
            send(*args, **kwargs)
        return send(*args, **kwargs)

    return send_twice
