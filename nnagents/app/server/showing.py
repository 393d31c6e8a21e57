"""Opens a model that a script or a notebook has in the dashboard, which then runs in a thread of that process."""

import contextlib
import html
import sys
import time
import webbrowser
from dataclasses import dataclass

from ...core.parameters import refusal
from ...models import BaseModel
from ..state import shown

# A browser may deny storage to a frame of another site, which 127.0.0.1 is to a notebook at localhost.
_SAME_SITE = """<script>
if (location.hostname === "localhost")
  for (const frame of document.querySelectorAll('iframe[title="nnagents"][src*="127.0.0.1"]'))
    frame.src = frame.src.replace("127.0.0.1", "localhost");
</script>"""


@dataclass(frozen=True)
class Shown:
    """A model's page. As the last thing in a notebook's cell, it is there."""

    url: str

    def _repr_html_(self) -> str:
        url = html.escape(self.url)
        return (
            f'<iframe src="{url}" title="nnagents" style="width: 100%; height: 700px; border: 1px solid #ccc"></iframe>'
            f'<a href="{url}" target="_blank" rel="noopener">Open this page in a tab</a> (while the kernel runs)'
        ) + _SAME_SITE


def show(model: BaseModel, open_browser: bool = True) -> Shown:
    """Open this very model in the dashboard: what is done to it there is done to it here.

    In a notebook the page is in the cell. Elsewhere it opens in the browser, and a script waits until Ctrl-C. With
    `open_browser=False` it does neither, and only gives the page, which has a `url`.
    """
    from .serving import serve_in_background

    if not isinstance(model, BaseModel):
        raise refusal("What is shown", model, "a model, as in show(MultilayerModel())")
    page = Shown(f"{serve_in_background()}/{shown.add(model).exhibit.path}")
    if open_browser and not _is_in_a_notebook():
        is_script = not hasattr(sys, "ps1") and not sys.flags.interactive
        print(f"The model is at {page.url}" + " (Ctrl-C goes on with the script)" * is_script, flush=True)
        webbrowser.open(page.url)
        with contextlib.suppress(KeyboardInterrupt):
            while is_script:
                time.sleep(1)
        shown.stop()
    return page


def _is_in_a_notebook() -> bool:
    from IPython import get_ipython

    return hasattr(get_ipython(), "kernel")
