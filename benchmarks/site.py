"""What the benchmarks share: the installation that the environment names, a server on it, and percentiles."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import django

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


def start_django() -> None:
    # Benchmarks write, so they never fall back on the default data folder.
    if not os.environ.get("NEWSDESK_HOME"):
        sys.exit("Set NEWSDESK_HOME to a folder that the benchmark may change.")
    os.environ["DJANGO_SETTINGS_MODULE"] = "newsdesk.settings"
    django.setup()
    subprocess.run([*MANAGE, "migrate", "--verbosity", "0"], check=True)


@contextmanager
def serving() -> Iterator[str]:
    """Runs `newsdesk serve` on a free port, and yields its address."""
    with subprocess.Popen([*MANAGE, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1].rstrip("/")
        finally:
            server.terminate()


def session_of(username: str) -> str:
    """The value of a `sessionid` cookie that signs this user in."""
    from django.test import Client

    from newsdesk.core.models import User

    client = Client()
    client.force_login(User.objects.get(username=username))
    return client.cookies["sessionid"].value


def milliseconds(action: Callable[[], object], times: int) -> list[float]:
    durations = []
    for _ in range(times):
        started = time.perf_counter()
        action()
        durations.append(1000 * (time.perf_counter() - started))
    return durations


def summary(durations: Sequence[float]) -> str:
    p95 = statistics.quantiles(durations, n=20, method="inclusive")[-1]
    return f"median {statistics.median(durations):6.1f} ms   p95 {p95:6.1f} ms"
