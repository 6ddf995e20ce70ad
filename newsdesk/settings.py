"""Settings, from the environment. With none set, Newsdesk runs embedded on SQLite."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import environ

from newsdesk import environment, home, logs

HOME = home.folder()
_package = Path(__file__).parent
# A wheel carries templates, static files and fixtures inside the package; a checkout has them beside it.
ASSETS = _package if (_package / "templates").is_dir() else _package.parent
IMPORT_ROOT = _package.parent

DEBUG = False
SECRET_KEY = environment.secret_key()
PUBLIC_URL = environment.public_url()
ALLOWED_HOSTS = environment.hosts()
METRICS_TOKEN = environment.secret("NEWSDESK_METRICS_TOKEN", 20)

_behind_tls = PUBLIC_URL.startswith("https:")
PROXIES = int(environment.choice("NEWSDESK_PROXIES", "1", "2", "3")) if _behind_tls else 0
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _behind_tls
if _behind_tls:
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These ask for HSTS on subdomains and in browsers' preload lists, which is for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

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
    "newsdesk.core.request_log.log_requests",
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
                "newsdesk.core.views.home.guide_reminder",
            ],
        },
    }
]

STATIC_URL = "/static/"
# Not an installed app, because importing django-ninja would slow the start of every command.
_ninja = Path(find_spec("ninja").origin).parent  # type: ignore[arg-type, union-attr]
STATICFILES_DIRS = [ASSETS / "static", _ninja / "static"]
WHITENOISE_USE_FINDERS = True

# The largest import, with room for the form around it.
MAX_REQUEST_BYTES = 512 * 2**20

USE_I18N = False
TIME_ZONE = "UTC"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Database

DATABASE_URL = environment.database_url()
EMBEDDED_DATABASE = not DATABASE_URL
_database: dict[str, Any]
if EMBEDDED_DATABASE:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home.database_file(),
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000",
        },
    }
else:
    _database = environ.Env.db_url_config(DATABASE_URL)
    _database["OPTIONS"] = {"connect_timeout": 5} | _database.get("OPTIONS", {})
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

# People

AUTH_USER_MODEL = "core.User"
LOGIN_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = LOGIN_URL
_validators = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_validators}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_validators}.CommonPasswordValidator"},
    {"NAME": f"{_validators}.NumericPasswordValidator"},
    {"NAME": f"{_validators}.UserAttributeSimilarityValidator"},
]
OPENID_PROVIDER = environment.openid_provider()
_mail = environment.mail()
SENDS_MAIL = bool(_mail)
vars().update(_mail)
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

REDIS_URL = environment.redis_url()
# A message on memory:// reaches only its own process, so `serve` turns this on and other commands leave rows.
SEND_MESSAGES = bool(REDIS_URL)
CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
# Rows are the record of work, so Redis need not keep unacknowledged messages. Trying to in an outage kills a worker.
_redis_options = {"socket_connect_timeout": 1, "socket_timeout": 2, "max_retries": 0, "ack_emulation": False}
CELERY_BROKER_TRANSPORT_OPTIONS = _redis_options if REDIS_URL else {"polling_interval": 0.05}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# Listed, so that a worker that is started without `--queues` serves them all.
CELERY_TASK_QUEUES = {name: {"exchange": name, "routing_key": name} for name in ("celery", "network", "training")}
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
# Celery task: seconds between its runs.
PERIODIC_TASKS = {
    "newsdesk.exchange.tasks.forget_old_uploads": 3600,
    "newsdesk.core.tasks.sweep": 2,
    "newsdesk.core.tasks.forget_old": 3600,
    "newsdesk.suggesting.tasks.suggest_pending": 2,
    "newsdesk.learning.tasks.start_due_training": 15,
    "newsdesk.learning.tasks.count_decisions": 60,
    "newsdesk.exchange.tasks.poll_feeds": 5,
    "newsdesk.exchange.tasks.send_webhooks": 1,
    "newsdesk.exchange.tasks.announce_releases": 2,
    "newsdesk.exchange.tasks.forget_old_deliveries": 3600,
}
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": max(seconds, 30)}}
    for task, seconds in PERIODIC_TASKS.items()
}
CELERY_TASK_ROUTES = {
    "newsdesk.exchange.tasks.poll_feeds": {"queue": "network"},
    "newsdesk.exchange.tasks.send_webhooks": {"queue": "network"},
}
# Host names and networks that feeds and webhooks may use although they are private. "*" allows all.
ALLOW_PRIVATE = environment.text("NEWSDESK_ALLOW_PRIVATE").lower().replace(",", " ").split()
# Job name: the function that does it, given the job's `Run` and arguments.
JOBS = {
    "check import": "newsdesk.exchange.imports.uploads.check_job",
    "import articles": "newsdesk.exchange.imports.uploads.import_job",
    "undo import": "newsdesk.exchange.imports.undoing.undo_job",
    "train": "newsdesk.learning.training.train_job",
    "train again": "newsdesk.learning.tuning.train_again_job",
    "tune": "newsdesk.learning.tuning.tune_job",
    "refresh suggestions": "newsdesk.suggesting.worker.refresh_suggestions",
}
# These go to the `training` queue; embedded, each runs in a process of its own, at low priority.
HEAVY_JOBS = {"train", "train again", "tune"}

LOGGING = logs.configuration()
