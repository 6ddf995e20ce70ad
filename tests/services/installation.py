"""Newsdesk as an operator runs it: separate processes, started with the commands of the shipped systemd units."""

import os
import re
import shlex
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psycopg2
import requests

from tests.services.servers import free_port, wait_until

ROOT = Path(__file__).parents[2]
UNITS = ("web", "worker", "trainer", "beat")


class Installation:
    """Takes environment variables as keywords. Without `DATABASE_URL` and `REDIS_URL` it is the embedded default."""

    def __init__(self, folder, **variables):
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        defaults = {"DATABASE_URL": "", "REDIS_URL": "", "DJANGO_SETTINGS_MODULE": "newsdesk.settings"}
        self.variables = os.environ | defaults | {"NEWSDESK_HOME": str(folder), "PYTHONPATH": str(ROOT)} | variables
        # A browser test may have set this.
        self.variables.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        self.processes = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for name in list(self.processes):
            self.kill(name)

    def attempt(self, *arguments, program="newsdesk", stdout=subprocess.PIPE):
        """A command that has ended, well or badly."""
        command = [sys.executable, "-m", program, *map(str, arguments)]
        streams = {"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": subprocess.PIPE}
        return subprocess.run(command, env=self.variables, cwd=self.folder, text=True, **streams)

    def run(self, *arguments):
        """A command's standard output."""
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self, name, *options, unit=None):
        """Start `serve` or one of the `UNITS`."""
        if name == "serve":
            command = ["newsdesk", "serve", "--port", str(self.port)]
        else:
            service = (ROOT / f"deploy/systemd/newsdesk-{unit or name}.service").read_text()
            command = shlex.split(re.search("ExecStart=/opt/newsdesk/bin/(.*)", service)[1].replace("%H", name))
            command += ["--bind", f"127.0.0.1:{self.port}"] if name == "web" else []
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", *command, *options],
                env=self.variables,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def kill(self, name):
        """`kill -9`, for the process and its children."""
        process = self.processes.pop(name)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def wait_until_ready(self):
        def is_ready():
            self.check_processes()
            with suppress(requests.ConnectionError):
                return requests.get(f"{self.url}/readyz", timeout=60).ok

        wait_until(is_ready, "the site is ready")

    def check_processes(self):
        for name, process in self.processes.items():
            assert process.poll() is None, f"{name} has stopped: {self.log(name)[-3000:]}"

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def rows(self, sql):
        url = self.variables["DATABASE_URL"]
        with closing(psycopg2.connect(url) if url else sqlite3.connect(self.folder / "newsdesk.sqlite3")) as database:
            cursor = database.cursor()
            cursor.execute(sql)
            return cursor.fetchall()

    def value(self, sql):
        return self.rows(sql)[0][0]
