"""Serves the dashboard on this machine only."""

import functools
import os
import socket
import threading
import warnings
import webbrowser
from collections.abc import Callable

import uvicorn

from .guard import guard_running_server

HOST, DEFAULT_PORT = "127.0.0.1", 8765


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: object) -> None:
        """There is nothing to save, and Solara's own shutdown deadlocks if a tab is in the middle of a frame."""
        os._exit(0)


def listen(port: int | None) -> socket.socket:
    """At that port. Without one, at the usual port or else at any."""
    try:
        return socket.create_server((HOST, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        raise ValueError(
            f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). Choose another, or leave out --port."
        ) from None


def serve(port: int | None, open_browser: bool) -> None:
    """Until Ctrl-C."""
    url, run = _prepared(listen(port))
    print(f"The dashboard is at {url} (Ctrl-C stops it)", flush=True)
    if open_browser:
        webbrowser.open(url)
    run()


@functools.cache
def serve_in_background() -> str:
    """At any port, for as long as the process lasts. Gives its address."""
    url, run = _prepared(listen(0))
    threading.Thread(target=run, daemon=True).start()
    return url


def _prepared(listener: socket.socket) -> tuple[str, Callable[[], None]]:
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or every frame waits 40 ms for an acknowledgement
    os.environ.update(SOLARA_APP="nnagents.app", SERVER_NAME=HOST)
    from solara.server import settings, starlette

    settings.main.mode = "production"
    settings.theme.show_banner = False
    settings.kernel.cull_timeout = "30m"  # for tabs that vanish without saying goodbye
    warnings.filterwarnings("ignore", "Cookies with samesite")  # a page in a notebook's cell does without the cookie
    guard_running_server()
    config = uvicorn.Config(starlette.app, log_level="warning", ws_per_message_deflate=False)
    return f"http://{HOST}:{listener.getsockname()[1]}", functools.partial(_Server(config).run, sockets=[listener])
