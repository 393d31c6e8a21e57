"""Everything that one browser tab holds. It outlives the tab's connection to the server."""

import logging
import operator
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import pandas as pd

from ...core.parameters import Choice
from ...core.spelling import spelt
from ...core.usercode import place_of
from ...models import MODELS
from ...rules import RULES
from ...runs.stopping import OK
from ...tasks.table import OPTIONS
from . import library, sharing, shown
from .errors import described, is_refusal
from .exhibits import NETLOGO_STYLE, Exhibit
from .experiments import Experiments
from .opening import opened
from .page import PageState
from .page_sweep import PageSweep
from .panels import panels_for
from .session import Session
from .typed import on_page

log = logging.getLogger("nnagents")

EXPERIMENTS = "experiments"


class Workspace:
    """`page` is the path of the page on show. Experiments are of the model whose page was last."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._opened: dict[str, Exhibit] = {}  # for saved runs that are of no other
        self.sessions: dict[str, Session] = {}
        self.page, self.info = "multilayer", False
        self.visits = 0  # of pages, each of which is a step in the browser's history
        self.message = ""
        self._refused_link = ""
        self._model_page = self.page
        self._experiments: Experiments | None = None

    @property
    def lock(self) -> Any:
        """After a reload, the old page's last request may still be at work."""
        return shown.LOCK if shown.SESSIONS else self._lock

    @property
    def exhibits(self) -> dict[str, Exhibit]:
        """The models that it has pages for, by their paths."""
        handed_over = {path: session.exhibit for path, session in shown.SESSIONS.items()}
        return NETLOGO_STYLE | library.exhibits() | handed_over | self._opened

    @property
    def session(self) -> Session:
        """Of the model's page that is on show, or was last."""
        return self.session_at(self._model_page)

    @property
    def experiments(self) -> Experiments:
        """The state of that page."""
        self._experiments = self._experiments or Experiments(self.session)
        return self._experiments

    @property
    def state(self) -> PageState:
        """Of the page on show."""
        return self.experiments if self.page == EXPERIMENTS else self.session

    @property
    def sweep(self) -> PageSweep | None:
        """The present one, whatever page is on show."""
        return self._experiments.sweep if self._experiments else None

    @property
    def address(self) -> str:
        """For the address bar. A link that was refused stays there until the next action, so that it can be mended."""
        if self._refused_link:
            return self._refused_link
        query = self.experiments.query if self.page == EXPERIMENTS else ""
        place = sharing.address(self.session) if self.page == self._model_page else f"/{self.page}?{query}".rstrip("?")
        return place + "#info" * self.info

    @property
    def alert(self) -> str:
        """What has gone wrong."""
        drafts = [] if self.page == library.LIBRARY else self.state.drafts.values()
        refused = " ".join(draft.message for draft in drafts)
        return self.message or (refused and f"Nothing starts until this is mended: {refused}")

    @property
    def holdings(self) -> list[Any]:
        """Its large parts."""
        return [*self.sessions.values(), *(session.new_table for session in self.sessions.values()), self._experiments]

    def session_at(self, path: str) -> Session:
        """Made when it is first needed."""
        if path not in self.sessions and path not in shown.SESSIONS:
            self.sessions[path] = Session(NETLOGO_STYLE.get(path) or self.exhibits[path])
        return shown.SESSIONS.get(path) or self.sessions[path]

    # Acting.

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Whatever goes wrong inside becomes a message on the page. The model undoes a step that fails."""
        with self.lock, spelt_as_on_pages():
            try:
                yield
            except Exception as error:
                self.message = described(error)
                if not is_refusal(error):
                    self.session.stop()
                    log.warning("The dashboard caught an error", exc_info=not place_of(error))

    def act(self, action: Callable[[], Any]) -> None:
        """Do what a button or a switch does."""
        with self.reporting():
            self.message = self._refused_link = ""
            for session in shown.SESSIONS.values():
                session.trainer.measure_anew()
            state, earlier = self.state, self.state.contents
            action()
            if any(map(operator.is_not, earlier, state.contents)):  # which may be why some text was refused
                for caption, draft in state.drafts.items():
                    if draft.action and caption in state.drafts:
                        state.take_text(caption, draft.text, draft.action)
            self.state.after()

    def run(self, action: Callable[[], Any]) -> None:
        """The same for a button that would run something other than what is typed, as long as some text is refused."""
        self.act(lambda: None if self.state.drafts else action())

    def enter(self, caption: str, text: str, action: Callable[[str], Any]) -> None:
        """Take what was typed in a box. If it is refused, it stays there with the reason."""
        self.act(lambda: self.state.take_text(caption, text, action))

    def frame(self) -> None:
        """Train the run on show for a moment."""
        with self.reporting():
            try:
                self.session.trainer.frame()
            except Exception:
                self.session.stop()
                raise

    # Moving.

    def turn_to(self, page: str, info: bool = False) -> None:
        """As a click on a tab does."""
        self.visits += (page, info) != (self.page, self.info)
        self._show(page, info)

    def return_to(self, address: str) -> None:
        """As Back, Forward and reloading do. Each page is as it was left, whatever its address then was."""
        self._show_path_of(address)
        model = dict(parse_qsl(urlsplit(address).query)).get("model", "")
        if self.page == EXPERIMENTS and model in self.sessions:  # and not the one whose page was seen in between
            self.experiments.choose_model(self.sessions[model])

    def follow(self, address: str, keep_seed: bool = True) -> None:
        """As a link does. The run that it replaces can be had back."""
        self._show_path_of(address)
        query = urlsplit(address).query
        if not query or query == urlsplit(self.address).query:
            return
        try:
            if self.page == EXPERIMENTS:
                path = dict(parse_qsl(query)).get("model", self._model_page)
                path = Choice("model", None, options=list(self.exhibits)).check(path)
                self.experiments.follow(self.session_at(path), query)
            elif self.page == self._model_page and not self.session.exhibit.first:
                model = sharing.model_at(self.session.exhibit, query)
                self.session.open(model, "opening a link", keep_seed and "random_seed" in dict(parse_qsl(query)))
        except ValueError as error:
            self._refused_link = address
            raise ValueError(f"This link could not be opened. {error}") from None

    def open_saved(self, name: str, data: bytes) -> None:
        """On the page of its model, or else on one of its own."""
        model, exhibit = opened(name, data, [self.session.exhibit, *self.exhibits.values()])
        if exhibit is None:
            exhibit = Exhibit.of_model(*library.unused(name, self.exhibits), model, about=f"The run in {name}.")
            self._opened[exhibit.path] = exhibit = replace(exhibit, first=None)
        session = self.session_at(exhibit.path)
        session.open(model, f"opening {name}")
        session.trainer.is_opened = True
        own = session.kept
        sharing.take_up_record(session)
        if gone := sum(not any(map(curve.is_same, session.kept)) for curve in own):
            self.message = f"The file's curves left no room for {gone} of yours. Undo brings all yours back."
        self.turn_to(exhibit.path)

    def open_run(self, sweep: PageSweep, row: pd.Series) -> None:
        """Replay a run of a sweep, up to the step that ended it. The next experiment does not start from it."""
        session = self.session_at(sweep.exhibit.path)
        base, keep_seed = session.base, session.keep_seed
        session.open(sweep.model_of(row), "opening a run", keep_seed)
        session.base, session.trainer.until = base, int(row["step"]) + (row["status"] != OK) or None
        self.turn_to(sweep.exhibit.path)

    def close(self) -> None:
        """For good."""
        if self.sweep:
            self.sweep.cancel()

    def _show_path_of(self, address: str) -> None:
        parts = urlsplit(address)
        self._show(parts.path.strip("/").lower() or "multilayer", parts.fragment == "info")

    def _show(self, page: str, info: bool) -> None:
        if page not in (EXPERIMENTS, library.LIBRARY):
            if page not in NETLOGO_STYLE and page not in self.exhibits:
                remedy = " For a model in someone's file, start with nnagents --load FILE." * ("/" in page)
                raise ValueError(f"There is no page {page!r}.{remedy}")
            session = self.session_at(page)
            if not session.exhibit.is_netlogo and not session.panel:
                session.panel = panels_for(session.model)[0]
            if self._experiments and page != self._model_page:
                self._experiments.choose_model(session)
            self._model_page = page
        self.page, self.info = page, info


def spelt_as_on_pages() -> AbstractContextManager[None]:
    """Inside it, messages name settings as their widgets do."""
    owners: list[Iterable[str]] = [
        *(model.PARAMETERS for model in MODELS.values()),
        *(rule.parameters for rule in RULES.values()),
        OPTIONS,
    ]
    return spelt(on_page, [name for owner in owners for name in owner])
