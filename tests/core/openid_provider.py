"""A small OpenID provider for the code flow with PKCE, which can be told to lie."""

import base64
import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from joserfc import jwt
from joserfc.jwk import RSAKey


def new_key():
    return RSAKey.generate_key(2048, {"kid": "only"})


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Endpoints)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.key = new_key()
        self.grants = {}

    def sign_in(self, address, claims, key=None):
        """What happens while a person is at the provider. Returns where their browser is sent back to."""
        asked, code, now = dict(parse_qsl(urlsplit(address).query)), secrets.token_hex(), int(time.time())
        usual = {"iss": self.issuer, "aud": asked["client_id"], "nonce": asked["nonce"], "iat": now, "exp": now + 60}
        id_token = jwt.encode({"alg": "RS256", "kid": "only"}, usual | claims, key or self.key)
        self.grants[code] = (asked["code_challenge"], id_token)
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"


class Endpoints(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        if self.path == "/keys":
            self.answer({"keys": [self.server.key.as_dict(private=False)]})
        else:
            paths = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
            self.answer({"issuer": issuer} | {name: issuer + path for name, path in paths.items()})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        challenge, id_token = self.server.grants.pop(form["code"], (None, None))
        is_client = self.headers["Authorization"] == f"Basic {base64.b64encode(b'newsdesk:secret').decode()}"
        if is_client and challenge == create_s256_code_challenge(form["code_verifier"]):
            self.answer({"access_token": "unused", "token_type": "Bearer", "id_token": id_token})
        else:
            self.answer({"error": "invalid_grant"}, 400)

    def answer(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
