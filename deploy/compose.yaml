# Reads its settings from .env beside this file; docs/operations.md has the steps.
name: newsdesk

x-newsdesk: &newsdesk
  build: { context: .., dockerfile: deploy/Dockerfile }
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://newsdesk:${POSTGRES_PASSWORD:?set it in .env}@postgres/newsdesk
    REDIS_URL: redis://redis/0
    NEWSDESK_LOG_FORMAT: json
    NEWSDESK_LOG_LEVEL: ${NEWSDESK_LOG_LEVEL:-info}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_started }

services:
  migrate:
    <<: *newsdesk
    command: newsdesk migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *newsdesk
    command: gunicorn newsdesk.wsgi --config python:newsdesk.gunicorn --bind 0.0.0.0:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://localhost:8000/readyz')"]
      start_period: 30s

  worker:
    <<: *newsdesk
    command: celery --app newsdesk.celery --quiet worker --queues celery,network --concurrency 4 --hostname worker@%h

  trainer:
    <<: *newsdesk
    command: nice celery --app newsdesk.celery --quiet worker --queues training --concurrency 1 --max-tasks-per-child 1 --hostname trainer@%h

  beat:
    <<: *newsdesk
    command: celery --app newsdesk.celery --quiet beat

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      NEWSDESK_URL: ${NEWSDESK_URL:?set it in .env}
      NEWSDESK_UPSTREAM: web:8000
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]

  postgres:
    image: postgres:15
    command: postgres -c shared_buffers=1GB -c work_mem=16MB -c random_page_cost=1.1 -c max_wal_size=4GB
    restart: unless-stopped
    shm_size: 1gb
    environment:
      POSTGRES_USER: newsdesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, newsdesk]
      interval: 5s
      start_period: 30s
    volumes: ["database:/var/lib/postgresql/data"]

  redis:
    image: redis:7
    # Messages only wake workers, so there is nothing to save.
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  certificates:
  database:
