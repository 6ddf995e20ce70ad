FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/newsdesk && /opt/newsdesk/bin/pip install --no-cache-dir '/source[oidc]'

FROM python:3.11-slim
RUN useradd --system --create-home --home-dir /var/lib/newsdesk newsdesk
COPY --from=build /opt/newsdesk /opt/newsdesk
ENV PATH=/opt/newsdesk/bin:$PATH NEWSDESK_HOME=/var/lib/newsdesk PYTHONUNBUFFERED=1
USER newsdesk
WORKDIR /var/lib/newsdesk
VOLUME /var/lib/newsdesk
EXPOSE 8000
CMD ["newsdesk", "serve", "--host", "0.0.0.0"]
