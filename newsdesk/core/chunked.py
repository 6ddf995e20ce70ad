"""Request bodies that come in chunks. Gunicorn passes them on without a length, and Django takes that for no body."""

from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

# Above the API's largest request. A browser states the length of an upload.
MAX_BYTES = 32 * 2**20
BLOCK = 2**16
TOO_LARGE = b'{"detail": "A request with no Content-Length can hold at most %d MB."}' % (MAX_BYTES // 2**20)


def with_lengths(application: WSGIApplication) -> WSGIApplication:
    def measured(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ.get("CONTENT_LENGTH") or "HTTP_TRANSFER_ENCODING" not in environ:
            return application(environ, start_response)
        with SpooledTemporaryFile(16 * BLOCK) as body:
            while block := environ["wsgi.input"].read(BLOCK):
                body.write(block)
                if body.tell() > MAX_BYTES:
                    start_response("413 Content Too Large", [("Content-Type", "application/json")])
                    return [TOO_LARGE]
            environ |= {"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body}
            body.seek(0)
            return application(environ, start_response)

    return measured
