"""The settings that an operator gives. One that is unsafe or cannot work stops start-up, with the way to mend it."""

import os
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from newsdesk import home

LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]


@dataclass(frozen=True, slots=True)
class OpenIdProvider:
    name: str
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def choice(name: str, *choices: str) -> str:
    """The first choice is the default."""
    value = text(name).lower() or choices[0]
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of: {', '.join(choices)}.")
    return value


def secret(name: str, length: int) -> str:
    value = text(name)
    if value and (len(value) < length or len(set(value)) < 8 or value.startswith("django-insecure-")):
        raise ImproperlyConfigured(
            f"{name} is easy to guess. Use {length} or more random characters, as from `openssl rand -hex 32`."
        )
    return value


def secret_key() -> str:
    if key := secret("NEWSDESK_SECRET_KEY", 50):
        return key
    if text("NEWSDESK_URL") and text("DATABASE_URL"):
        raise ImproperlyConfigured(
            "Set NEWSDESK_SECRET_KEY, the same for every process, to the output of `openssl rand -hex 32`."
        )
    return home.secret_key()


def public_url() -> str:
    if not text("NEWSDESK_URL"):
        return ""
    url = _encrypted_url("NEWSDESK_URL", "https://newsdesk.example.com")
    if url.path.strip("/") or url.query or url.username:
        raise ImproperlyConfigured("NEWSDESK_URL must be a host with no path, such as https://newsdesk.example.com.")
    return f"{url.scheme}://{url.netloc.lower()}"


def hosts() -> list[str]:
    named = text("NEWSDESK_HOSTS").replace(",", " ").split()
    if any(set(name) & set("*/") for name in named):
        raise ImproperlyConfigured("NEWSDESK_HOSTS must list host names, such as newsdesk.lan, with no * or http://.")
    if url := public_url():
        named.append(urlsplit(url).netloc)
    return [_host_of(urlsplit(f"//{name}")) for name in named] + LOOPBACK_HOSTS


def database_url() -> str:
    if text("DATABASE_URL"):
        url = _url("DATABASE_URL", ("postgres", "postgresql"), "postgres://user:password@host/newsdesk")
        if not url.path.strip("/"):
            raise ImproperlyConfigured("DATABASE_URL must end in the name of a database, such as /newsdesk.")
    return text("DATABASE_URL")


def redis_url() -> str:
    if text("REDIS_URL"):
        _url("REDIS_URL", ("redis", "rediss"), "redis://:password@host:6379/0")
    return text("REDIS_URL")


def mail() -> dict[str, Any]:
    """Django's `EMAIL_…` settings; empty without a mail server."""
    if not text("NEWSDESK_EMAIL_URL"):
        return {}
    url = _url("NEWSDESK_EMAIL_URL", ("smtp", "smtp+tls", "smtp+ssl"), "smtp+tls://user:password@host:587")
    if url.scheme == "smtp" and url.password and _host_of(url) not in LOOPBACK_HOSTS:
        raise ImproperlyConfigured("NEWSDESK_EMAIL_URL would send its password unencrypted. Start it with smtp+tls://.")
    _require("NEWSDESK_EMAIL_URL", "NEWSDESK_EMAIL_FROM", "NEWSDESK_URL")
    config = environ.Env.email_url_config(url.geturl())
    port = url.port or {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}[url.scheme]
    return config | {"EMAIL_PORT": port, "DEFAULT_FROM_EMAIL": text("NEWSDESK_EMAIL_FROM"), "EMAIL_TIMEOUT": 10}


def openid_provider() -> OpenIdProvider | None:
    if not text("NEWSDESK_OIDC_ISSUER"):
        return None
    issuer = _encrypted_url("NEWSDESK_OIDC_ISSUER", "https://accounts.example.com")
    _require("NEWSDESK_OIDC_ISSUER", "NEWSDESK_OIDC_CLIENT_ID", "NEWSDESK_OIDC_CLIENT_SECRET")
    if not find_spec("authlib"):
        raise ImproperlyConfigured("Single sign-on needs the `oidc` extra: install with `pip install '.[oidc]'`.")
    return OpenIdProvider(
        name=text("NEWSDESK_OIDC_NAME") or "single sign-on",
        issuer=issuer.geturl().rstrip("/"),
        client_id=text("NEWSDESK_OIDC_CLIENT_ID"),
        client_secret=text("NEWSDESK_OIDC_CLIENT_SECRET"),
    )


def _require(given: str, *needed: str) -> None:
    if missing := [name for name in needed if not text(name)]:
        raise ImproperlyConfigured(f"{given} also needs {' and '.join(missing)}.")


def _url(name: str, schemes: tuple[str, ...], example: str) -> SplitResult:
    # The value may hold a password, so no message repeats it.
    problem = ImproperlyConfigured(f"{name} must look like {example}, with any special characters percent-encoded.")
    try:
        url = urlsplit(text(name))
        if url.scheme not in schemes or url.port == 0 or url.fragment:
            raise problem
    except ValueError:
        raise problem from None
    return url


def _encrypted_url(name: str, example: str) -> SplitResult:
    url = _url(name, ("http", "https"), example)
    if not url.hostname or (url.scheme == "http" and _host_of(url) not in LOOPBACK_HOSTS):
        raise ImproperlyConfigured(f"{name} must look like {example}: without https, sign-ins travel unencrypted.")
    return url


def _host_of(url: SplitResult) -> str:
    host = url.hostname or ""
    return f"[{host}]" if ":" in host else host
