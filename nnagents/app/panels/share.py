"""Getting a run out of the page, and back in."""

from ...models.extensions import is_built_in
from ...models.loading import from_text
from ...models.saving import to_text
from .. import sharing
from ..model_pages import MODEL_PAGES
from ..widgets import Bench, Copyable, Live, box, button, text, upload


def share(bench: Bench) -> None:
    session, space = bench.session, bench.space
    with box("strip"):
        button(bench, "save run", lambda: space.offer("run.json", to_text(session.model)))
        button(bench, "history as CSV", lambda: space.offer("history.csv", sharing.history(session.model)))
        button(bench, "view as image", lambda: space.offer("network.png", None))

    def open_run(name: str, data: bytes) -> None:
        model = from_text(data, name)
        page = next((page for page, model_class in MODEL_PAGES.items() if type(model) is model_class), None)
        if page is None or model.network.agents != model.network.first_agents:
            raise ValueError(f"{name} has a wiring of its own, which the dashboard cannot draw. Open it with load().")
        if model.protocol:
            raise ValueError(f"{name} follows a protocol, which the dashboard cannot show. Open it with load().")
        space.open(page, model)

    upload(bench, "Open a saved run", ".json", open_run)
    Copyable(caption="copy link", words=sharing.address(session.page, session.model))
    text("The link holds the settings and the seed, and opens the run at its start.", "hint")
    task = session.model.settings.get("target_function")
    if task is not None and not is_built_in(task):
        text("It cannot carry your own task: send a saved run instead.", "hint")
    Live(bench, _script)


def _script(bench: Bench) -> None:
    Copyable(caption="copy as Python", words=sharing.script(bench.session.model))
