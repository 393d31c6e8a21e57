"""The dashboard. `nnagents` serves it, and so does `solara run nnagents.app`."""

import os
from typing import Any

# Solara reads these as it is imported. Left alone, it reports usage and writes an id to the home folder.
os.environ.setdefault("SOLARA_TELEMETRY_MIXPANEL_ENABLE", "false")
os.environ.setdefault("SOLARA_TELEMETRY_SERVER_USER_ID", "off")
os.environ.setdefault("SOLARA_ASSETS_PROXY", "true")  # or in some editors the browser would go to the internet
os.environ.setdefault("SOLARA_MODE", "production")


def __getattr__(name: str) -> Any:
    """Solara's server asks for the `routes`. Until then Solara is not imported, so `state` can be used without it."""
    if name != "routes":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .pages.shell import ROUTES
    from .server.guard import guard_running_server

    guard_running_server()
    return ROUTES
