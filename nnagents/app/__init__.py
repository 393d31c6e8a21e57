"""The dashboard. `nnagents` serves it, and so does `solara run nnagents.app`."""

import os

# Solara reads these as it is imported. Left alone, it reports usage and writes an id to the home folder.
os.environ.setdefault("SOLARA_TELEMETRY_MIXPANEL_ENABLE", "false")
os.environ.setdefault("SOLARA_TELEMETRY_SERVER_USER_ID", "off")
os.environ.setdefault("SOLARA_MODE", "production")

import solara

from .guard import guard_running_server
from .shell import PAGES, Bare, Shell

routes = [solara.Route(path, component=Shell, label="nnagents", layout=Bare) for path in ("/", *PAGES)]

guard_running_server()
