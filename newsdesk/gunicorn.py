"""Gunicorn's settings: `gunicorn newsdesk.wsgi --config python:newsdesk.gunicorn`. Its own options override them."""

import os
import sys

from django.conf import settings

from newsdesk.failures import in_one_sentence

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsdesk.settings")
with in_one_sentence():
    logconfig_dict = settings.LOGGING
if not settings.REDIS_URL:
    sys.exit("Behind Gunicorn the site needs REDIS_URL to reach its workers. Without it, use `newsdesk serve`.")

bind = "127.0.0.1:8000"
workers = int(os.environ.get("WEB_CONCURRENCY", 4))
# Threads keep an upload or an export from holding up a whole process, or being killed for taking long.
threads = 4
control_socket_disable = True
