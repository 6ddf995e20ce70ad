"""Throwaway PostgreSQL and Redis servers, each a child of this process on a free loopback port."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg2
import redis


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=60):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up after {seconds} s of waiting until {what}"
        time.sleep(0.1)
    return value


def postgres_programs():
    """The folder with `initdb` and `postgres`, which Debian keeps off the path."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


class Server:
    stop_signal = signal.SIGTERM

    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        log = self.folder / "server.log"
        with log.open("a") as output:
            self.process = self.launch(stdout=output, stderr=output)
        wait_until(lambda: self.process.poll() is not None or self.answers(), f"{type(self).__name__} answers")
        assert self.process.poll() is None, log.read_text()

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class Postgres(Server):
    """Keeps its data in `folder`, which any user must be able to reach. Takes the server's settings as keywords."""

    # A fast shutdown, which cuts off clients in mid-transaction.
    stop_signal = signal.SIGINT

    def __init__(self, folder, **settings):
        super().__init__(folder)
        self.settings = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": ""} | settings
        # PostgreSQL refuses to run as root.
        self.account = {"user": "nobody"} if os.geteuid() == 0 else {}

    def launch(self, **streams):
        programs, data = postgres_programs(), self.folder / "data"
        options = {"cwd": self.folder, **self.account, **streams}
        if self.account:
            shutil.chown(self.folder, **self.account)
        if not data.exists():
            initdb = [programs / "initdb", data, "-U", "newsdesk", "-A", "trust", "-E", "UTF8", "--no-sync"]
            subprocess.run([*initdb, "--locale", "C.UTF-8"], check=True, **options)
        settings = [f"--{name}={value}" for name, value in self.settings.items()]
        return subprocess.Popen([programs / "postgres", "-D", data, *settings], **options)

    def answers(self):
        try:
            return self.query("SELECT 1")
        except psycopg2.OperationalError:
            return False

    def url(self, database="postgres"):
        return f"postgres://newsdesk@127.0.0.1:{self.port}/{database}"

    def query(self, sql, database="postgres"):
        with closing(psycopg2.connect(self.url(database))) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def new_database(self, name, template="template0"):
        self.query(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)


@contextmanager
def throwaway_postgres():
    # Not under pytest's own folder, which the server's account cannot enter.
    with (
        tempfile.TemporaryDirectory(prefix="newsdesk-postgres-") as folder,
        Postgres(Path(folder), fsync="off") as server,
    ):
        yield server


class Redis(Server):
    """Saves nothing, so a restart also loses every message."""

    def launch(self, **streams):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return subprocess.Popen(command, cwd=self.folder, **streams)

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def client(self):
        return redis.Redis(port=self.port, host="127.0.0.1", retry=None)

    def answers(self):
        try:
            return self.client().ping()
        except redis.ConnectionError:
            return False
