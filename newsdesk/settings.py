"""Settings, from the environment. With none set, Newsdesk runs embedded on SQLite."""

from pathlib import Path
from typing import Any

import environ

from newsdesk import home

env = environ.Env()

HOME = home.folder()
_package = Path(__file__).parent
# A wheel carries templates, static files and fixtures inside the package; a checkout has them beside it.
ASSETS = _package if (_package / "templates").is_dir() else _package.parent
IMPORT_ROOT = _package.parent

DEBUG = False
SECRET_KEY = env.str("NEWSDESK_SECRET_KEY", default="") or home.secret_key()
ALLOWED_HOSTS = env.list("NEWSDESK_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])

INSTALLED_APPS = [
    "newsdesk.core",
    "newsdesk.taxonomy",
    "newsdesk.articles",
    "newsdesk.suggesting",
    "newsdesk.review",
    "newsdesk.learning",
    "newsdesk.exchange",
    "newsdesk.api",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "newsdesk.core.middleware.DeskMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
]
ROOT_URLCONF = "newsdesk.urls"
WSGI_APPLICATION = "newsdesk.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "newsdesk.navigation.navigation",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

USE_I18N = False
TIME_ZONE = "UTC"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Database

DATABASE_URL = env.str("DATABASE_URL", default="")
EMBEDDED_DATABASE = not DATABASE_URL
_database: dict[str, Any]
if EMBEDDED_DATABASE:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "newsdesk.sqlite3",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000",
        },
    }
else:
    _database = env.db_url_config(DATABASE_URL)
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

# People

AUTH_USER_MODEL = "core.User"
LOGIN_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = LOGIN_URL
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        # Charts and meters size themselves with style attributes.
        "style-src": ["'self'", "'unsafe-inline'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

# Background work

REDIS_URL = env.str("REDIS_URL", default="")
# A message on memory:// reaches only its own process, so `serve` turns this on and other commands leave rows.
SEND_MESSAGES = bool(REDIS_URL)
CELERY_BROKER_URL = REDIS_URL or "memory://"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0} if REDIS_URL else {"polling_interval": 0.05}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
# Celery task: seconds between its runs.
PERIODIC_TASKS = {
    "newsdesk.core.tasks.sweep": 2,
    "newsdesk.core.tasks.forget_old_jobs": 3600,
    "newsdesk.suggesting.tasks.suggest_pending": 2,
    "newsdesk.learning.tasks.start_due_training": 15,
    "newsdesk.learning.tasks.count_decisions": 60,
}
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": max(seconds, 30)}}
    for task, seconds in PERIODIC_TASKS.items()
}
# Job name: the function that does it, given the job's `Run` and arguments.
JOBS = {
    "train": "newsdesk.learning.training.train_job",
    "refresh suggestions": "newsdesk.suggesting.worker.refresh_suggestions",
}
# These go to the `training` queue; embedded, each runs in a process of its own, at low priority.
HEAVY_JOBS = {"train"}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
