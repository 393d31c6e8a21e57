"""The models that a script or a notebook has handed over. Each is one object, so all tabs have one session of it."""

import threading

from ...models import BaseModel
from . import library
from .exhibits import Exhibit
from .session import Session

SESSIONS: dict[str, Session] = {}  # by their paths
LOCK = threading.RLock()  # for all tabs, once there are any of these


def add(model: BaseModel) -> Session:
    """A model that comes again keeps its page, which takes it up as it is now."""
    with LOCK:
        earlier = next((each.exhibit for each in SESSIONS.values() if each.exhibit.first is model), None)
        others = library.exhibits() | {path: session.exhibit for path, session in SESSIONS.items()}
        path, title = (earlier.path, earlier.title) if earlier else library.unused("Your model", others)
        SESSIONS[path] = Session(Exhibit.of_model(path, title, model), model)
        return SESSIONS[path]


def stop() -> None:
    """All their training, so that the script has them to itself."""
    with LOCK:
        for session in SESSIONS.values():
            session.stop()
