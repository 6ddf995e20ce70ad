"""How every process logs."""

import logging
import re
from typing import Any

from newsdesk import environment

_PASSWORD_LINK = re.compile(r"(?<=/accounts/password/)[\w-]+/\d*_[\w-]+")
_FORMATS = {
    "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
    "json": {
        "()": "pythonjsonlogger.json.JsonFormatter",
        "fmt": "%(levelname)s %(name)s %(process)s %(message)s",
        "rename_fields": {"levelname": "level", "name": "logger", "exc_info": "traceback"},
        # Django attaches the whole request, with any secret in its query string.
        "reserved_attrs": [*vars(logging.makeLogRecord({})), "request"],
        "timestamp": "time",
    },
}


class DiscreetHandler(logging.StreamHandler):
    """Blanks password links in the finished line, since Django and the web servers log a failed request's path too."""

    def format(self, record: logging.LogRecord) -> str:
        return _PASSWORD_LINK.sub("<link>", super().format(record))


def _in_our_terms(record: logging.LogRecord) -> bool:
    """Django's advice about an unknown host names a setting that operators cannot reach."""
    record.msg, record.args = record.getMessage().replace("ALLOWED_HOSTS", "NEWSDESK_HOSTS"), None
    record.exc_info = None
    return True


def configuration() -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"chosen": _FORMATS[environment.choice("NEWSDESK_LOG_FORMAT", *_FORMATS)]},
        "handlers": {"stderr": {"()": DiscreetHandler, "formatter": "chosen"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "newsdesk": {"level": environment.choice("NEWSDESK_LOG_LEVEL", "warning", "info", "error").upper()},
            "django.request": {"level": "ERROR"},
            "django.security.DisallowedHost": {"filters": [_in_our_terms]},
            "waitress.queue": {"level": "ERROR"},
            "gunicorn.error": {"level": "INFO", "propagate": True},
            # Its lines hold query strings, and `request_log` has the rest.
            "gunicorn.access": {"level": "ERROR"},
            # With Redis down it would print several stack dumps a second. Workers and the site say it in a line.
            "celery.beat": {"level": "CRITICAL"},
        },
    }
