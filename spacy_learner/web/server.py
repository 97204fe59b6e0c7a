"""Listening on an address."""

import logging
import os
import secrets
import socket
from asyncio import CancelledError
from collections.abc import Callable, Sequence
from ipaddress import ip_address
from urllib.parse import quote

import uvicorn

from spacy_learner.batch import Settings
from spacy_learner.errors import UserError
from spacy_learner.web.app import create_app

TOKEN_VARIABLE = "SPACY_LEARNER_TOKEN"
SHORTEST_TOKEN = 16


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"Cannot listen on {host}, port {port}: {reason}. Choose another --port or --host.") from None
    # asyncio does this only for sockets of its own; without it a short answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def choose_token(is_reachable: bool) -> str | None:
    """The user's own; else a new one if other machines can reach the server."""
    token = os.environ.get(TOKEN_VARIABLE)
    if token and (len(token) < SHORTEST_TOKEN or not all("!" <= character <= "~" for character in token)):
        raise UserError(f"{TOKEN_VARIABLE} must be {SHORTEST_TOKEN} or more ASCII characters, without spaces.")
    return token or (secrets.token_urlsafe(24) if is_reachable else None)


def is_a_fault(record: logging.LogRecord) -> bool:
    """A request that Ctrl-C cuts short needs no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], CancelledError))


def serve(settings: Settings, host: str, port: int, names: Sequence[str], announce: Callable[[str], None]) -> None:
    """Run until interrupted. `announce` is given the page's address when it is ready."""
    with listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        address = ip_address(bound)
        # Another name for a loopback address means a proxy in front of it.
        token = choose_token(is_reachable=not address.is_loopback or bool(names))
        machine = [] if address.is_loopback else [socket.gethostname()]
        app = create_app(settings, token, [host, *machine, *names])
        shown = machine[0] if address.is_unspecified else f"[{bound}]" if address.version == 6 else bound
        announce(f"http://{shown}:{port}/" + (f"?token={quote(token, safe='')}" if token else ""))
        # An access log would hold the token.
        config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=2)
        logging.getLogger("uvicorn.error").addFilter(is_a_fault)
        uvicorn.Server(config).run([listener])
