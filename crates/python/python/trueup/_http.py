"""A program's own HTTP client."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class HttpRequest:
    """A request to send. Its headers and body may hold credentials."""

    target: str
    method: str
    url: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(repr=False)


@dataclass(frozen=True)
class HttpResponse:
    """A reply, whatever its status."""

    status: int
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: bytes = field(default=b"", repr=False)


HttpClient = Callable[[HttpRequest], HttpResponse]
"""Sends one request, and follows no redirect. It is called from several threads at once.

It raises `ConnectionRefusedError` if nothing was sent, and another `OSError` if no reply came.
A plugin may try again after those, but not after any other exception.
"""

_Headers = list[tuple[str, str]]
NativeClient = Callable[[str, str, str, _Headers, bytes], tuple[int, _Headers, bytes]]


def for_native(client: HttpClient) -> NativeClient:
    def send(
        target: str, method: str, url: str, headers: _Headers, body: bytes
    ) -> tuple[int, _Headers, bytes]:
        reply = client(HttpRequest(target, method, url, dict(headers), body))
        return reply.status, list(reply.headers.items()), reply.body

    return send
