"""Keeps the dashboard to itself: Solara checks neither Host nor Origin, and fetches any asset that it lacks."""

import os
import sys
from typing import Any

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from .assets import fetch_missing

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
ASSETS = "/_solara/cdn/"


class Guard:
    """Refuses what is not for it, and passes the rest on to the `app`."""

    def __init__(self, app: ASGIApp, settings: Any) -> None:
        self.app, self.settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if scope["type"] != "lifespan" and not self._is_ours(Headers(scope=scope)):
            refused = PlainTextResponse("nnagents answers only its own page, on this machine.", 403)
            answer = refused if scope["type"] == "http" else WebSocketClose()
        elif scope["type"] == "http" and scope["path"].startswith(ASSETS) and not self._is_installed(scope["path"]):
            answer = PlainTextResponse("No such asset.", 404)
        await answer(scope, receive, send)

    def _is_ours(self, headers: Headers) -> bool:
        host = headers.get("host", "")
        # `solara run --host` sets this.
        shared_on_purpose = os.environ.get("SERVER_NAME", "localhost") not in (*LOOPBACK, "::1")
        local = host in LOOPBACK or host.rpartition(":")[0] in LOOPBACK
        return (local or shared_on_purpose) and headers.get("origin") in (None, f"http://{host}", f"https://{host}")

    def _is_installed(self, path: str) -> bool:
        return (self.settings.assets.proxy_cache_dir / path.removeprefix(ASSETS)).is_file()


def guard_running_server() -> None:
    """Solara's server imports the app as it starts, whoever started it, so this is the one place that covers both."""
    server = sys.modules.get("solara.server.starlette")
    if server is None or isinstance(server.app.router.middleware_stack, Guard):
        return
    fetch_missing()
    server.settings.telemetry.mixpanel_enable = False
    server.solara.checks.should_perform_solara_check = lambda: False  # a frame from solara.dev, on first use
    router = server.app.router
    router.middleware_stack = Guard(router.middleware_stack, server.settings)
