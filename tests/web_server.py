"""A loopback web server that stands in for publishers' feeds, pages and webhook receivers."""

import json
import threading
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests[self.path].append(SimpleNamespace(headers=self.headers, body=body))
        with suppress(OSError):
            self.server.routes.get(self.path, lambda handler: handler.answer(status=404))(self)

    do_POST = do_GET  # noqa: N815

    def answer(self, body=b"", status=200, **headers):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class WebServer(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.requests = {}, defaultdict(list)
        self.let_go = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.let_go.set()
        self.shutdown()
        self.server_close()

    def url(self, path):
        return f"http://127.0.0.1:{self.server_port}{path}"

    def handle(self, path, route):
        self.routes[path] = route
        return self.url(path)

    def serve(self, path, body=b"", status=200, **headers):
        return self.handle(path, lambda handler: handler.answer(body, status, **headers))

    def hang(self, path):
        """Takes the request, and says nothing until `let_go` is set."""
        return self.handle(path, lambda handler: self.let_go.wait())

    def messages(self, path):
        return [json.loads(request.body) for request in self.requests[path]]


def rss(*items, title="Harbour Gazette"):
    """A feed of these (id, title, description) items, each with any further elements after them."""
    written = "".join(
        f"<item><guid isPermaLink='false'>{guid}</guid><title>{headline}</title>"
        f"<description>{text}</description>{''.join(more)}</item>"
        for guid, headline, text, *more in items
    )
    return f"<?xml version='1.0'?><rss version='2.0'><channel><title>{title}</title>{written}</channel></rss>"
