import base64
import gzip
import ipaddress
import socket
import ssl
import subprocess
from datetime import timedelta
from email.utils import format_datetime

import pytest
from django.utils import timezone

from newsdesk.exchange import outgoing
from newsdesk.exchange.outgoing import Reply, RequestFailed
from tests.web_server import WebServer


def get(url, **limits):
    return outgoing.get(url, **{"max_bytes": 10_000, "seconds": 20} | limits)


@pytest.fixture
def pretend_network(monkeypatch):
    """Names resolve to what the test says, and no connection is ever made: each attempt is only noted."""
    names, attempts = {}, []

    def resolve(host, port, *_, **__):
        found = [ipaddress.ip_address(address) for address in names.get(host, [host])]
        return [(socket.AF_INET6 if ip.version == 6 else socket.AF_INET, 1, 6, "", (str(ip), port)) for ip in found]

    def connect(address, *_):
        attempts.append(address[0])
        raise ConnectionRefusedError

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket, "create_connection", connect)
    return names, attempts


def test_a_loopback_server_is_refused_unless_the_operator_allows_it(server, settings):
    url = server.serve("/", "hello")
    assert get(url).body == b"hello"

    settings.ALLOW_PRIVATE = []
    with pytest.raises(RequestFailed, match="private address"):
        get(url)
    with pytest.raises(RequestFailed, match="private address"):
        outgoing.post(url, b"{}", seconds=5, headers={})
    assert len(server.requests["/"]) == 1


@pytest.mark.parametrize("allowed", ["*", "127.0.0.0/8", "127.0.0.1"])
def test_the_operator_can_allow_all_a_network_or_one_host(server, settings, allowed):
    settings.ALLOW_PRIVATE = ["cms.internal", allowed]
    assert get(server.serve("/", "hello")).ok


def test_a_redirect_to_a_private_address_is_refused(server, settings, monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *more, **options: resolve("127.0.0.1", *more, **options))
    settings.ALLOW_PRIVATE = ["allowed.example"]
    server.serve("/out", status=302, Location=server.serve("/inside", "secret"))

    with pytest.raises(RequestFailed, match="private address"):
        get(f"http://allowed.example:{server.server_port}/out")
    assert (len(server.requests["/out"]), len(server.requests["/inside"])) == (1, 0)


@pytest.mark.parametrize(
    "address",
    [
        *("10.1.2.3", "172.16.0.9", "192.168.1.1", "169.254.7.7", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("::1", "fd12::1", "fe80::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_a_name_that_resolves_to_a_private_address_is_never_connected_to(pretend_network, address):
    names, attempts = pretend_network
    names["news.example"] = [address]
    with pytest.raises(RequestFailed, match="private address"):
        get("http://news.example/feed")
    assert attempts == []


def test_each_of_a_names_allowed_addresses_is_tried_and_no_other(pretend_network, settings):
    names, attempts = pretend_network
    settings.ALLOW_PRIVATE = ["192.0.2.0/24"]
    names["news.example"] = ["10.0.0.1", "192.0.2.1", "192.0.2.2"]
    with pytest.raises(RequestFailed, match="refused the connection"):
        get("http://news.example/feed")
    assert attempts == ["192.0.2.1", "192.0.2.2"]


@pytest.mark.parametrize("url", ["file:///feed.xml", "ftp://news.example/", "http://", "http://a b/", "http://[", ""])
def test_only_web_addresses_are_used(pretend_network, url):
    with pytest.raises(RequestFailed, match="not a web address"):
        get(url)


def test_redirects_are_followed_but_not_for_ever(server):
    server.serve("/new/feed%C3%A9", "moved")
    reply = get(server.serve("/old", status=301, Location="new/feedé".encode().decode("latin-1")))
    assert (reply.body, reply.url) == (b"moved", server.url("/new/feed%C3%A9"))

    with pytest.raises(RequestFailed, match="more than 5 times"):
        get(server.serve("/loop", status=302, Location="/loop"))


def test_a_password_goes_only_to_its_own_server(server):
    with WebServer() as other:
        server.serve("/b", status=302, Location=other.serve("/c"))
        reply = get(server.serve("/a", status=302, Location="/b").replace("//", "//desk:p%40ss@"))

    basic = "Basic " + base64.b64encode(b"desk:p@ss").decode()
    assert [server.requests[path][0].headers["Authorization"] for path in ("/a", "/b")] == [basic, basic]
    assert other.requests["/c"][0].headers["Authorization"] is None
    assert "desk" not in reply.url


def test_a_post_follows_no_redirect(server):
    url = server.serve("/hook", status=307, Location=server.serve("/elsewhere"))
    assert outgoing.post(url, b"{}", seconds=20, headers={}).status == 307
    assert server.requests["/elsewhere"] == []


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"x" * 20_000, {}),
        (b"x" * 20_000, {"Content_Length": None}),
        (gzip.compress(b"x" * 5_000_000), {"Content_Encoding": "gzip"}),
    ],
    ids=["stated", "unstated", "compressed"],
)
def test_an_answer_past_the_cap_is_refused(server, body, headers):
    with pytest.raises(RequestFailed, match="which is the limit"):
        get(server.serve("/", body, **headers))


@pytest.mark.parametrize("start", [b"", b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_drips_is_cut_off_at_the_deadline(server, start):
    def drip(handler):
        handler.wfile.write(start)
        while not server.let_go.wait(0.02):
            handler.wfile.write(b"x")

    with pytest.raises(RequestFailed, match="did not answer in time"):
        get(server.handle("/", drip), seconds=0.2)


def test_an_answer_that_is_cut_short_is_not_taken_for_whole(server):
    with pytest.raises(RequestFailed, match="cut short"):
        get(server.serve("/", "half", Content_Length=100))


def test_https_needs_a_certificate_that_is_trusted(settings, tmp_path, monkeypatch):
    settings.ALLOW_PRIVATE = ["127.0.0.1"]
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    making = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    secure = WebServer()
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    with secure:
        url = secure.serve("/", "hello").replace("http:", "https:")
        with pytest.raises(RequestFailed, match="certificate"):
            get(url)

        monkeypatch.setattr(outgoing, "_tls", lambda: ssl.create_default_context(cafile=certificate))
        assert get(url).body == b"hello"
        with pytest.raises(RequestFailed, match="did not answer in time"):
            get(secure.hang("/slow").replace("http:", "https:"), seconds=0.3)


def test_retry_after_is_read_as_seconds_or_a_date():
    def wait(value):
        return Reply("", 429, {"Retry-After": value}, b"").retry_after

    assert wait("120") == timedelta(minutes=2)
    assert wait("172800") == timedelta(days=2)
    in_an_hour = format_datetime(timezone.now() + timedelta(hours=1), usegmt=True)
    assert timedelta(minutes=55) < wait(in_an_hour) <= timedelta(hours=1)
    assert wait("soon") == wait("-5") == timedelta()
    assert wait("9" * 30) == outgoing.LONGEST_RETRY_AFTER
