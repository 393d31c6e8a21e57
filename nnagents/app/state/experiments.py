"""The Experiments page: what is to be varied, and the sweep that is running or done."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

import tomli_w

from ...core.parameters import Settings, did_you_mean, label
from ...core.readable import counted
from ...models import MODELS
from ...models.schedule import PAPER_BLOCKS
from ...tasks.baselines import what_is_learnt
from ...tasks.dataset import Dataset
from .form import AXES, ON_SHOW, SEEDS, STEPS, Form, form_in
from .page import PageState
from .page_sweep import PageSweep, set_by_every_stage
from .session import Session
from .sharing import can_be_named, has_own_task, model_at
from .typed import MOST_VALUES, caption, parse, parse_values, shown

MOST_RUNS = 50_000
_MOST_OFFERED = 6
_CHOSEN = ("learning_rate", "weight_range", "activation")  # by the model, to suit its other settings


class Experiments(PageState):
    """Each model has a form of its own. A sweep starts from the `base` settings of that model's `session`."""

    UNDONE = ("session", "forms", "sweep", "_asked")

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.forms: dict[str, Form] = {}
        self.sweep: PageSweep | None = None
        self._linked: set[Session] = set()  # whose `base` a link has set, which undo is to take back too
        self._asked: Any = None  # what was on the page when that began

    @property
    def form(self) -> Form:
        """Of the chosen model."""
        return self.forms.get(self.session.exhibit.path) or Form((self._first_axis(), (None, "")))

    @property
    def parameters(self) -> dict[str, Any]:
        """Those that can be varied."""
        return self.session.exhibit.parameters(self.session.base)

    @property
    def has_own_end(self) -> bool:
        """Whether the runs end by themselves, and so need no number of epochs."""
        exhibit = self.session.exhibit
        return exhibit.model_class.TICK == "trial" or "protocol" in exhibit.settings(self.session.base)

    @property
    def made_by_hand(self) -> Any:
        """Its forms, as they have been edited, and the settings that undo would take back with them."""
        return self.forms, self._present()["bases"]

    @property
    def is_running(self) -> bool:
        """Whether its sweep is."""
        return self.sweep is not None and self.sweep.is_running

    @property
    def has_moved_on(self) -> bool:
        """Whether the form or the other settings have changed since its sweep began."""
        return self._asked not in (None, self._question)

    @property
    def _question(self) -> Any:
        """All that decides the results. The page's value of a varied setting does not, unless others follow from it."""
        usual = self.session.exhibit.resolve(self.session.base)
        chosen = [usual.get(name) for name in _CHOSEN if name not in self._varied]
        axes = [(name, self._understood(name, text)) for name, text in self.form.axes if name]
        return self.session, axes, self.form.seeds, self.form.steps, self._less_varied(self.session.base), chosen

    def _understood(self, name: str, text: str) -> list[Any]:
        """An axis's values, or none if its text is refused."""
        try:
            return self.values(name, text)
        except ValueError:
            return []

    @property
    def _varied(self) -> list[str]:
        return [name for name, _ in self.form.axes if name]

    @property
    def _protocols(self) -> list[Any]:
        varied = self._understood("protocol", dict(self.form.axes).get("protocol", ""))
        return varied or [self.session.exhibit.settings(self.session.base).get("protocol")]

    def choose_model(self, session: Session) -> None:
        """Refused text was meant for the last one."""
        if session is not self.session and self.drafts:
            self.before("choosing a model")
            self.drafts = {}
        self.session = session

    def choose_axis(self, number: int, name: str | None) -> None:
        """It starts with the values that a chooser would offer, unless it mends a name that a link misspelt."""
        earlier, text = self.form.axes[number]
        if name != earlier:
            is_mended = name and earlier and earlier not in self.parameters and self._understood(name, text)
            form = self.form.with_axis(number, name, text if is_mended else self._offered(name) if name else "")
            if text or self.drafts:
                self.before(f"choosing {caption(name or 'nothing')}")
            self.drop_draft(values_caption(earlier or ""))
            self._edit(form)

    def set_values(self, number: int, text: str) -> None:
        """Of one axis."""
        name = self.form.axes[number][0]
        if name:
            self.values(name, text)
            self._edit(self.form.with_axis(number, name, text))

    def set_seeds(self, text: str) -> None:
        """Empty text gives the default."""
        self._edit(replace(self.form, seeds=SEEDS.parse(text.strip() or str(SEEDS.default))))

    def set_steps(self, text: str) -> None:
        """The same."""
        self._edit(replace(self.form, steps=STEPS.parse(text.strip() or str(STEPS.default))))

    def values(self, name: str, text: str) -> list[Any]:
        """What some text stands for."""
        if name not in self.parameters:
            remedy = did_you_mean(name, map(caption, self.parameters)) or " Vary something else."
            raise ValueError(f"With the present settings there is no {caption(name)}.{remedy}")
        parameter, known, usual = self.parameters[name], self.session.known(name), self.session.base.get(name)
        if isinstance(usual, Dataset):  # a run that was opened may have read the same file in another way
            known = {**known, usual.name: usual}
        if text.strip() in known:
            return [known[text.strip()]]
        return parse_values(parameter, text, lambda word: parse(parameter, word, known))

    def about_values(self, number: int) -> str:
        """How the text of an axis is understood."""
        name, text = self.form.axes[number]
        if not (values := self._understood(str(name), text)):
            return ""
        words = [f"{v} (layers)" if name == "hidden" and "-" in v else v for v in map(shown, values)]
        return (
            f"{counted(len(words), 'value')}: {'; '.join(words if len(words) <= 5 else [*words[:3], '…', words[-1]])}"
        )

    @property
    def about_the_rest(self) -> str:
        """The settings that are not varied."""
        varied, fixed = self._varied, self._less_varied(self.session.base)
        dropped = ", ".join(caption(name) for name in self.session.base if name not in (*fixed, *varied))
        in_vain = set_by_every_stage(self._protocols, fixed)
        used = [f"{caption(name)} {shown(value)}" for name, value in fixed.items() if name not in in_vain]
        given = ", ".join(used) or "the defaults"
        apart = " The run on that model's page has others. Press setup there to use those."
        is_as_on_page = fixed == self._less_varied(self.session.given)
        source = f"are as on its page: {given}." if is_as_on_page else f"are: {given}.{apart}"
        unused = f" Your {dropped} cannot go with what is varied, and will not be used." * bool(dropped)
        if in_vain:
            unused += f" Your {', '.join(map(caption, in_vain))} will not be used: every stage sets its own."
        unlinked = " A link cannot hold all of these, so a bookmark will not have this form." * (not self.query)
        table = fixed.get("target_function")
        learnt = f" {what_is_learnt(table)}" if isinstance(table, Dataset) else ""
        return f"The other settings {source}{learnt}{unused}{unlinked}"

    def run(self) -> None:
        """Start a sweep, in place of the last."""
        varied, fixed, options = self._design()
        settings = math.prod(map(len, varied.values()))
        if settings > MOST_VALUES or settings * self.form.seeds > MOST_RUNS:
            remedy = "Press “experiment file”, and give the file to `nnagents sweep`"
            remedy = remedy if self.session.exhibit.is_netlogo else "Use `sweep` in a script"
            raise ValueError(
                f"That is {settings:,} settings and {settings * self.form.seeds:,} runs, but the page takes "
                f"{MOST_VALUES} and {MOST_RUNS:,}. {remedy}."
            )
        sweep = PageSweep(self.session.exhibit, varied, fixed, options, self._on_show)
        if self.undoable or (self.sweep and self.sweep.done):  # or an earlier step's undo would take these results too
            self.before("run")
        self.stop()
        self._edit(replace(self.form, to_show=()))
        self.sweep, self._asked = sweep, self._question
        sweep.start()

    def stop(self) -> None:
        """Cancel the sweep."""
        if self.sweep:
            self.sweep.cancel()

    def as_toml(self) -> str:
        """The form as a file for `nnagents sweep`."""
        varied, fixed, options = self._design()
        exhibit = self.session.exhibit
        grid = {name: [value] for name, value in exhibit.settings(fixed).items()} | varied
        written = {name: [getattr(v, "source", None) or label(v) for v in values] for name, values in grid.items()}
        model = next(name for name, model_class in MODELS.items() if issubclass(exhibit.model_class, model_class))
        return tomli_w.dumps({"model": model, **options, "grid": written})

    @property
    def query(self) -> str:
        """The form and the other settings, for the address bar. It is empty if a link could not name them all."""
        session, form = self.session, self.form
        if not can_be_named(session.exhibit, session.base) or has_own_task(session.base):
            return ""
        parts = {"model": session.exhibit.path, "seeds": form.seeds} | (
            {} if self.has_own_end else {"epochs": form.steps}
        )
        for prefix, (name, text) in zip(AXES, form.axes, strict=True):
            parts |= {f"{prefix}vary": name, f"{prefix}values": text} if name else {}
        return urlencode(parts | {f"set.{name}": label(value) for name, value in session.base.items()} | self._on_show)

    def follow(self, session: Session, query: str) -> None:
        """Take up a link's form for that model. Its settings go to the model's page too, if that is untouched."""
        parts = dict(parse_qsl(query))
        settings = {name.removeprefix("set."): text for name, text in parts.items() if name.startswith("set.")}
        form = form_in({name: text for name, text in parts.items() if not name.startswith("set.")})
        model = model_at(session.exhibit, urlencode(settings))
        self._linked.add(session)
        if self.forms or self.drafts:
            self.before("opening a link")
        base = session.exhibit.given_for(model)
        if base != session.base and (session.trainer.has_work or session.given or session.drafts):
            session.before("opening an experiment's link")
            session.base = base
        elif base != session.base:
            session.open(model, "opening a link", keep_seed=False)
        self.session, self.drafts = session, {}
        self._edit(form if form.axes[0][0] else replace(form, axes=self.form.axes))
        for number, (name, text) in enumerate(self.form.axes):
            if name:
                self.take_text(values_caption(name), text, partial(self.set_values, number))
        if self.sweep and not self.has_moved_on:
            self.sweep.show(dict(self.form.to_show))
            self._edit(replace(self.form, to_show=()))

    @property
    def _on_show(self) -> dict[str, str]:
        """What a link has asked to see of the results, or else what has been chosen of this model's last."""
        if self.form.to_show or not self.sweep or self.sweep.exhibit is not self.session.exhibit:
            return dict(self.form.to_show)
        chosen = self.sweep.measure, self.sweep.stage, self.sweep.shows_curves and "on"
        return {name: str(value) for name, value in zip(ON_SHOW, chosen, strict=True) if value}

    def _design(self) -> tuple[dict[str, list[Any]], Settings, dict[str, int]]:
        if refused := " ".join(draft.message for draft in self.session.drafts.values()):
            raise ValueError(f"Nothing starts until this is mended on the page {self.session.exhibit.title}: {refused}")
        form = self.form
        axes = [(name, text) for name, text in form.axes if name]
        varied = {name: self.values(name, text) for name, text in axes}
        fixed = self._less_varied(self.session.base)
        options = {"seeds": form.seeds} | ({} if self.has_own_end else {"max_steps": form.steps})
        return varied, fixed | self._kept_equal(varied, fixed), options

    def _less_varied(self, settings: Settings) -> Settings:
        for name in self._varied:
            settings = self.session.exhibit.without(name, settings)
        return settings

    def _kept_equal(self, varied: dict[str, list[Any]], fixed: Settings) -> Settings:
        """What the model would choose differently for some values, which would spoil the comparison, stays as on its
        page. But another task or rule needs its own.
        """
        exhibit = self.session.exhibit
        if varied.keys() & {"target_function", "rule"}:
            return {}
        usual = exhibit.resolve(self.session.base)
        others = [exhibit.resolve(fixed | {name: value}) for name, values in varied.items() for value in values]
        free = [name for name in _CHOSEN if name in usual and name not in varied]
        return {name: usual[name] for name in free if any(other[name] != usual[name] for other in others)}

    def _first_axis(self) -> tuple[str, str]:
        if "block" in self.parameters:
            return "block", ", ".join(map(str, PAPER_BLOCKS))
        if self.session.exhibit.is_netlogo:
            return "learning_rate", "0.1, 0.25, 0.5, 1, 2"
        if "protocol" in self.session.at_hand:
            return "protocol", self._offered("protocol")
        rate = self.session.exhibit.resolve(self.session.base)["learning_rate"]
        return "learning_rate", ", ".join(f"{factor * rate:g}" for factor in (0.5, 1, 2))

    def _offered(self, name: str) -> str:
        session = self.session
        options = session.options(name)[: 2 * _MOST_OFFERED]
        names = [each for each in options if not session.refusal(name, each, session.base)]
        present = shown(session.exhibit.resolve(session.base)[name])
        return ("; " if "," in "".join(names) else ", ").join(names[:_MOST_OFFERED]) or present

    def _edit(self, form: Form) -> None:
        self.forms = self.forms | {self.session.exhibit.path: form}

    def _present(self) -> dict[str, Any]:
        return super()._present() | {"bases": [(session, session.base) for session in self._linked]}

    def _take(self, attributes: Mapping[str, Any]) -> None:
        if attributes["sweep"] is not self.sweep:
            self.stop()
        for session, base in attributes["bases"]:
            session.base = base
        super()._take({name: value for name, value in attributes.items() if name != "bases"})


def values_caption(name: str) -> str:
    """Of an axis's box."""
    return f"values of {caption(name)}"
