"""Gunicorn's settings: `gunicorn newsdesk.wsgi --config python:newsdesk.gunicorn`. Its own options override them."""

import os

bind = "127.0.0.1:8000"
workers = int(os.environ.get("WEB_CONCURRENCY", 4))
# Threads keep an upload or an export from holding up a whole process, or being killed for taking long.
threads = 4
control_socket_disable = True
