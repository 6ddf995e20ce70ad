"""Tests never touch a real installation: they get a data folder of their own, and only a server they are given."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("NEWSDESK_")]:
    if name not in ("NEWSDESK_SHARED", "NEWSDESK_TEST_DATABASE_URL"):
        del os.environ[name]
os.environ["NEWSDESK_HOME"] = tempfile.mkdtemp(prefix="newsdesk-tests-")
os.environ["DATABASE_URL"] = os.environ.get("NEWSDESK_TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = ""
atexit.register(shutil.rmtree, os.environ["NEWSDESK_HOME"], ignore_errors=True)

from newsdesk.settings import *  # noqa: E402, F403
from newsdesk.settings import DATABASES, EMBEDDED_DATABASE, HOME  # noqa: E402

if EMBEDDED_DATABASE:
    # A file, so that threads have a connection each, as they do in `serve`.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test client lists the static files again.
WHITENOISE_AUTOREFRESH = True
