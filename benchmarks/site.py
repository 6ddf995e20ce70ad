"""What the benchmarks share: the installation that the environment names, a server on it, and percentiles."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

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


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:,.1f} s, {self.cpu_seconds:,.1f} s of CPU, {self.peak_megabytes:,.0f} MB at most"


def cost_of(*arguments: object, variables: Mapping[str, str] = os.environ) -> Cost:
    """Runs a `newsdesk` command. Its peak memory starts from this process's, so keep that small."""
    started = time.perf_counter()
    process = subprocess.Popen([*MANAGE, *map(str, arguments)], env=variables, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`newsdesk {arguments[0]}` failed.")
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def embedded_in(home: Path) -> dict[str, str]:
    """The environment for an installation of its own in this folder."""
    return os.environ | {"NEWSDESK_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}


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
