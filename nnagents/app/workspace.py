"""Everything that one browser tab holds."""

from typing import Any

from ..models import BaseModel
from . import sharing
from .experiment import Form, PageSweep
from .model_pages import MODEL_PAGES
from .session import Session


class Workspace:
    def __init__(self, page: str, query: str) -> None:
        self.sessions: dict[str, Session] = {}
        self.forms = {name: Form(name) for name in MODEL_PAGES}
        self.model_page = "multilayer"  # the last one shown; experiments start from its settings
        self.sweep: PageSweep | None = None
        self.download: dict[str, Any] = {"number": 0}
        self.turn_to(page)
        if query and page in MODEL_PAGES:
            with self.session.reporting():
                self.session.open(sharing.model_at(page, query))
                self.session.keep_seed = "random_seed=" in query
            if self.session.message:
                self.session.message = f"This link could not be opened. {self.session.message}"

    @property
    def session(self) -> Session:
        if self.model_page not in self.sessions:
            self.sessions[self.model_page] = Session(self.model_page)
        return self.sessions[self.model_page]

    @property
    def form(self) -> Form:
        return self.forms[self.model_page]

    def turn_to(self, page: str) -> None:
        self.page, self.info = page, False
        if page in MODEL_PAGES:
            self.model_page = page

    def open(self, page: str, model: BaseModel) -> None:
        self.turn_to(page)
        self.session.open(model)

    def open_run(self, sweep: PageSweep, row: Any) -> None:
        """Replay a run of the sweep, up to the step that ended it."""
        self.open(sweep.page, sweep.model_of(row))
        self.session.trainer.until = int(row["step"]) + (row["status"] != "ok")

    def offer(self, name: str, text: str | None) -> None:
        """Have the browser download a file. Without text, it is a picture of the view."""
        self.download = {"number": self.download["number"] + 1, "name": name, "text": text}

    def close(self) -> None:
        self.sessions.clear()
        self.sweep = None
