"""Who may use the server, and how much they may send."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from spacy_learner.corpus.limits import MEGABYTE

MAX_UPLOAD_BYTES = 100 * MEGABYTE
TOO_LARGE = (
    f"The upload is too large; the limit is {MAX_UPLOAD_BYTES // MEGABYTE} MB. "
    'Send it in parts, or use "spacy-learner analyze".'
)
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
PRIVATE_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


@dataclass(frozen=True)
class Guard:
    """Refuses a request before its body is read.

    A page on another site can make a browser send requests here, even under that site's own name (DNS rebinding).
    It cannot forge Host or Origin.
    """

    app: ASGIApp
    token: str | None = None
    names: Collection[str] = ()  # of this server, besides loopback and the address that a request came to

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(PRIVATE_HEADERS)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self.refusal(HTTPConnection(scope))
        await (refusal or self.app)(scope, receive, send_privately)

    def refusal(self, request: HTTPConnection) -> JSONResponse | None:
        host = request.headers.get("host", "").lower()
        if host_name(host) not in (*LOOPBACK_NAMES, request.scope["server"][0], *map(str.lower, self.names)):
            return refuse(403, "This server does not go by that name. To add a name, start it with --allow-host.")
        if request.headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return refuse(403, "Pages from other sites may not use this server.")
        if self.token and not secrets.compare_digest(given_token(request).encode(), self.token.encode()):
            advice = 'Open the address that "spacy-learner serve" printed, or send "Authorization: Bearer TOKEN".'
            return refuse(401, f"The token is missing or wrong. {advice}", {"WWW-Authenticate": "Bearer"})
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > MAX_UPLOAD_BYTES:
            return refuse(413, TOO_LARGE)
        return None


def host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def given_token(request: HTTPConnection) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else request.query_params.get("token", "")


def refuse(status: int, detail: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, headers)
