"""All outgoing HTTP: with a size cap, one deadline for the whole exchange, and no way into the private network."""

import http.client
import ipaddress
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from urllib.parse import unquote, urljoin

import urllib3
from django.conf import settings
from urllib3.connection import HTTPConnection
from urllib3.exceptions import HTTPError, InvalidHeader, LocationParseError
from urllib3.util import Url

from newsdesk.core.errors import Refusal
from newsdesk.exchange.readers.limits import MB, URL_CHARACTERS

USER_AGENT = "Newsdesk"
MAX_REDIRECTS = 5
CONNECT_SECONDS = 5
LONGEST_RETRY_AFTER = timedelta(days=7)
EXCERPT_BYTES = 300
_DEFAULT_PORTS = {"http": 80, "https": 443}


class RequestFailed(Refusal):
    """No usable answer came. The message says why, for an admin."""


@dataclass(frozen=True, slots=True)
class Reply:
    # After redirects, and without a user name or password.
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def status_line(self) -> str:
        return f"{self.status} {http.client.responses.get(self.status, '')}".strip()

    @property
    def retry_after(self) -> timedelta:
        """How long the server asks to be left alone."""
        reader = urllib3.Retry(retry_after_max=int(LONGEST_RETRY_AFTER.total_seconds()))
        try:
            return timedelta(seconds=reader.parse_retry_after(self.headers.get("Retry-After", "0")))
        except (InvalidHeader, ValueError, OverflowError):
            return timedelta()


def get(url: str, *, max_bytes: int, seconds: float, headers: Mapping[str, str] | None = None) -> Reply:
    """Fetch an address, following redirects. `max_bytes` counts after decompression. Only a success has a body."""
    deadline, target = time.monotonic() + seconds, _parsed(url)
    for _ in range(MAX_REDIRECTS + 1):
        with _exchange("GET", target, headers or {}, None, deadline) as response:
            if not (location := response.get_redirect_location()):
                body = _read(response, max_bytes) if 200 <= response.status < 300 else b""
                return Reply(target._replace(auth=None).url, response.status, response.headers, body)
        target = _redirected(target, location)
    raise RequestFailed(f"The address redirects more than {MAX_REDIRECTS} times.")


def post(url: str, body: bytes, *, seconds: float, headers: Mapping[str, str]) -> Reply:
    """Send a body, and follow no redirect. A failure comes with the start of the server's explanation."""
    target = _parsed(url)
    with _exchange("POST", target, headers, body, time.monotonic() + seconds) as response:
        excerpt = response.read1(EXCERPT_BYTES, decode_content=True) if response.status >= 400 else b""
        return Reply(target._replace(auth=None).url, response.status, response.headers, excerpt)


def check_address(url: str) -> None:
    """Refuse what can be seen to be unusable without asking the network. A name is judged at each connection."""
    host = _host(_parsed(url))
    with suppress(ValueError):
        address = str(ipaddress.ip_address("127.0.0.1" if host == "localhost" else host))
        if not _is_allowed(host, address):
            raise _private(host)


def _parsed(url: str) -> Url:
    try:
        target = urllib3.util.parse_url(url)
    except LocationParseError:
        target = Url()
    if target.scheme not in _DEFAULT_PORTS or not target.host or " " in target.host or len(url) > URL_CHARACTERS:
        raise RequestFailed("This is not a web address that starts with http:// or https://.")
    return target


def _host(target: Url) -> str:
    return (target.host or "").strip("[]")


def _redirected(origin: Url, location: str) -> Url:
    try:
        # http.client reads headers as Latin-1, and servers write addresses in UTF-8.
        location = location.encode("latin-1").decode(errors="replace")
        target = _parsed(urljoin(origin._replace(auth=None).url, location))
    except (ValueError, RequestFailed):
        raise RequestFailed("The server redirects to something that is not a web address.") from None
    # A password goes only to the server that it is for, and never from HTTPS to HTTP.
    is_same_server = target.netloc == origin.netloc and target.scheme in (origin.scheme, "https")
    return target._replace(auth=origin.auth) if is_same_server else target


@contextmanager
def _exchange(
    method: str, target: Url, headers: Mapping[str, str], body: bytes | None, deadline: float
) -> Iterator[urllib3.BaseHTTPResponse]:
    host, port = _host(target), target.port or _DEFAULT_PORTS[target.scheme or ""]
    standard = urllib3.make_headers(
        accept_encoding="gzip, deflate",
        user_agent=USER_AGENT,
        basic_auth=unquote(target.auth) if target.auth else None,
        basic_auth_encoding="utf-8",
    )
    try:
        # The connection is handed a socket to an address that was checked, so it never looks the name up again.
        with closing(HTTPConnection(host, port, timeout=None)) as connection:
            connection.sock = _connect(host, port, deadline)
            if target.scheme == "https":
                connection.sock.settimeout(_left(deadline))
                connection.sock = _tls().wrap_socket(connection.sock, server_hostname=host)
            with _cut_off(connection.sock, deadline):
                all_headers = {"Host": target.netloc or "", "Connection": "close", **standard, **headers}
                connection.request(method, target.request_uri, body, all_headers, preload_content=False)
                with closing(connection.getresponse()) as response:
                    yield response
    except (OSError, HTTPError, http.client.HTTPException, ValueError) as error:
        raise RequestFailed(_explained(error, host)) from error


@contextmanager
def _cut_off(sock: socket.socket, deadline: float) -> Iterator[None]:
    """A timeout for each read would let a server that sends a byte now and then hold a thread for ever."""
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        with suppress(OSError):
            socket.socket.shutdown(sock, socket.SHUT_RDWR)

    timer = threading.Timer(_left(deadline), expire)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        # A body with no stated length would otherwise pass for complete.
        if expired.is_set():
            raise TimeoutError


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _connect(host: str, port: int, deadline: float) -> socket.socket:
    found = dict.fromkeys(str(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    if not (allowed := [address for address in found if _is_allowed(host, address)]):
        raise _private(host)
    for address in allowed[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), min(CONNECT_SECONDS, _left(deadline)))
    return socket.create_connection((allowed[-1], port), _left(deadline))


def _is_allowed(host: str, address: str) -> bool:
    from requests_hardened.ip_filter import InvalidIPAddress, filter_host

    for entry in settings.ALLOW_PRIVATE:
        if entry in ("*", host):
            return True
        with suppress(ValueError):
            if ipaddress.ip_address(address) in ipaddress.ip_network(entry, strict=False):
                return True
    try:
        filter_host(address, 0, allow_loopback=False)
    except InvalidIPAddress:
        return False
    return True


def _private(host: str) -> RequestFailed:
    return RequestFailed(f"{host} is a private address. The operator can allow it with NEWSDESK_ALLOW_PRIVATE.")


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _read(response: urllib3.BaseHTTPResponse, max_bytes: int) -> bytes:
    too_large = RequestFailed(f"The answer is over {max_bytes / MB:g} MB, which is the limit.")
    if (response.length_remaining or 0) > max_bytes:
        raise too_large
    body = bytearray()
    for block in response.stream(65_536, decode_content=True):
        body += block
        if len(body) > max_bytes:
            raise too_large
    return bytes(body)


def _explained(error: Exception, host: str) -> str:
    match error:
        case TimeoutError():
            return f"{host} did not answer in time."
        case socket.gaierror() | UnicodeError():
            return f"The name {host} cannot be found."
        case ConnectionRefusedError():
            return f"{host} refused the connection."
        case ssl.SSLCertVerificationError():
            return f"The certificate of {host} is not valid ({error.verify_message.rstrip('.')})."
        case ssl.SSLError():
            return f"No secure connection could be made to {host}."
        case OSError(strerror=str(reason)):
            return f"The connection to {host} failed ({reason.lower()})."
    return f"The answer from {host} is damaged or cut short."
