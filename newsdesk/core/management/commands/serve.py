import os
import secrets
import signal
from typing import Any

import waitress
from django.conf import settings
from django.core.management.base import CommandParser
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from newsdesk import embedded
from newsdesk.core.commands import DeskCommand
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, User
from newsdesk.demo import load as load_demo


class Command(DeskCommand):
    help = "Serve the site. Without Redis, also run the worker and the scheduler."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="use made-up stories, in a data folder of their own")
        parser.add_argument("--host", default="127.0.0.1", help="where to listen; by default, for this machine alone")
        parser.add_argument("--port", default=8000, type=int, help="by default 8000; 0 takes any that is free")

    def handle(self, *, desk: Desk, demo: bool, host: str, port: int, **options: Any) -> None:
        if not 0 <= port <= 65535:
            raise Refusal("The port must be from 0 to 65535.")
        try:
            server: Any = waitress.create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=8,
                ident="",
                max_request_body_size=settings.MAX_REQUEST_BYTES,
                # The settings say whether there is a proxy to believe.
                clear_untrusted_proxy_headers=False,
            )
        except (OSError, ValueError) as problem:
            raise Refusal(f"Cannot listen on {host}:{port} ({problem}); choose another --host or --port.") from problem
        if demo and not desk.is_demo:
            self.say("Loading the demo's stories and training its model…")
            load_demo(desk)
        get_resolver().check()
        if not settings.REDIS_URL:
            embedded.start()
        port = getattr(server, "effective_port", port)
        name = {"0.0.0.0": "localhost", "::": "localhost"}.get(host, f"[{host}]" if ":" in host else host)
        settings.ALLOWED_HOSTS.append(name)
        self.stdout.write(f"Newsdesk is at {settings.PUBLIC_URL or f'http://{name}:{port}'}{desk.prefix}/")
        if demo or not User.objects.exists():
            self.stdout.write(f"Sign in as admin with the password {_new_admin_password()}")
        elif not User.objects.exclude(last_login=None).exists():
            first = User.objects.earliest("pk").username
            self.say(f"Nobody has signed in yet. If the password is lost, run `newsdesk changepassword {first}`.")
        self.stdout.flush()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        server.run()
        # Jobs are leased rows that the next start takes up, so there is no need to wait for the worker's threads.
        os._exit(0)


def _new_admin_password() -> str:
    password = secrets.token_urlsafe(12)
    admin, _ = User.objects.get_or_create(username="admin", defaults={"is_superuser": True})
    admin.set_password(password)
    admin.save()
    return password
