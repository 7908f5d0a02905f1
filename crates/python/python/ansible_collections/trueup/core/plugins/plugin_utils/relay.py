"""The F5OS plugin's requests, sent over the play's httpapi connection."""

from __future__ import annotations

import ast
import json
import secrets
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ansible.module_utils import connection as rpc

if TYPE_CHECKING:
    from trueup import HttpRequest, HttpResponse

# No request goes there: it only stands in front of each path.
ORIGIN = "https://httpapi.invalid"
_NOT_FOUND = ("ietf-restconf:errors", "keypath not found", "nonexistent resource")
_TOKEN = "X-Auth-Token"
_CREDENTIALS = {"authorization", "set-cookie", _TOKEN.lower()}


@dataclass(frozen=True)
class Exchange:
    method: str
    code: int
    contents: Any = field(repr=False)
    headers: dict[str, str]


class Relay:
    """An HTTP client for trueup. It keeps each exchange, secrets and all, for the task's result."""

    def __init__(self, socket_path: str, network_os: str) -> None:
        self._connection = rpc.Connection(socket_path)
        self._send = self._send_restconf if network_os.endswith("restconf") else self._send_f5
        self.exchanges: list[Exchange] = []

    def __call__(self, request: HttpRequest) -> HttpResponse:
        from trueup import HttpResponse

        # The connection logs in by itself, once for the play.
        if "Authorization" in request.headers:
            return HttpResponse(204, {_TOKEN: secrets.token_hex()})
        payload = json.loads(request.body) if request.body else None
        try:
            exchange = self._send(request, request.url.removeprefix(ORIGIN), payload)
        except rpc.ConnectionError as error:
            # Before any reply this may be a refused password, and trying again locks the account.
            raise (OSError if self.exchanges else RuntimeError)(str(error)) from None
        self.exchanges.append(exchange)
        return HttpResponse(exchange.code, exchange.headers, _body(exchange))

    def _send_f5(self, request: HttpRequest, path: str, payload: object) -> Exchange:
        headers = _without_credentials(dict(request.headers))
        reply = self._connection.send_request(
            method=request.method, path=path, headers=headers, payload=payload
        )
        headers = _without_credentials(reply.get("headers", {}))
        return Exchange(request.method, reply["code"], reply["contents"], headers)

    def _send_restconf(self, request: HttpRequest, path: str, payload: object) -> Exchange:
        """netcommon's plugin adds its own root, hides a success's status, and raises the rest."""
        below_root = path.split("/", 2)[2]
        try:
            contents = self._connection.send_request(
                payload, path=below_root, method=request.method
            )
        except rpc.ConnectionError as error:
            code = getattr(error, "code", 0)
            if not 300 <= code < 600:
                raise
            return Exchange(request.method, code, _parsed(str(error)), {})
        return Exchange(request.method, 200 if contents else 204, contents or {}, {})


def _without_credentials(headers: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name.lower() not in _CREDENTIALS}


def _parsed(message: str) -> object:
    """An error's JSON body comes as Python prints it."""
    try:
        return ast.literal_eval(message) if message.startswith("{") else message
    except (ValueError, SyntaxError):
        return message


def _body(exchange: Exchange) -> bytes:
    """The body again, from what the connection made of it."""
    contents = exchange.contents
    # A 404 in other words than the device's is a proxy's, and must not pass for an absent resource.
    if exchange.code == 404 and not any(it in str(contents) for it in _NOT_FOUND):
        return b"<title>a reply that is not from F5OS</title>"
    # An empty body comes as `{}`. With status 200 that is a broken reply, not an empty resource.
    if not contents:
        return b""
    if isinstance(contents, str) and exchange.code >= 300:
        # The connection has dropped the tag, and a held lock is worth another try.
        is_locked = exchange.code == 409 and any(
            it in contents.lower() for it in ("lock", "in use")
        )
        tag = {"error-tag": "lock-denied"} if is_locked else {}
        contents = {"errors": {"error": [{"error-message": contents, **tag}]}}
    return json.dumps(contents).encode()
