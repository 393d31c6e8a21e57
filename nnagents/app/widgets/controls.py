"""The parts of a page that do something: buttons, sliders, choosers, switches, boxes and uploads."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ...core.parameters import Choice, Number
from ...tables.cells import MAX_BYTES, require_small
from ..state.typed import caption as caption_of
from ..state.workspace import spelt_as_on_pages
from .components import Button, Callback, Control, Upload
from .tab import Tab


def button(
    tab: Tab, caption: str, action: Callable[[], Any], runs: bool = False, redraws: bool = True, **spec: Any
) -> None:
    """`runs` and `redraws` are as for `Tab.handler`. `down` makes a toggle, `forever` marks it, `look` styles it."""
    Button(spec=json.dumps({"caption": caption, **spec}), event_pressed=tab.handler(lambda _: action(), runs, redraws))


def control(tab: Tab, kind: str, caption: str, value: Any, action: Callback, **spec: Any) -> None:
    """A "slider", "speed", "chooser", "switch" or "input". The action gets text, or a switch's boolean.

    One whose `place` is another is a new control, even under the same caption. Refused text is kept under the
    caption, or under `draft_of`. Some of a chooser's `options` may have `labels`, or `refusals` that say why not.
    """
    space, key = tab.space, tab.key(f"{kind} {caption} {spec.get('place')}")
    is_typed, subject = kind in ("slider", "input"), spec.pop("draft_of", caption)

    def change(sent: dict[str, Any]) -> None:
        tab.answered[key] = sent["number"]
        if sent["value"] is None:  # Escape
            space.act(partial(space.state.drop_draft, subject))
        elif is_typed:
            space.enter(subject, sent["value"], action)
        else:
            space.act(partial(action, sent["value"]))
        tab.redraw()

    shown = value if kind == "switch" else "" if value is None else str(value)
    spec |= {"kind": kind, "caption": caption, "value": shown, "answered": tab.answered.get(key, 0)}
    if is_typed and (draft := space.state.drafts.get(subject)):
        spec |= {"draft": draft.text, "message": draft.message}
    Control(spec=json.dumps(spec), event_changed=change).key(key)


def switch(tab: Tab, caption: str, attribute: str, **spec: Any) -> None:
    """For an attribute of the session."""
    control(tab, "switch", caption, getattr(tab.session, attribute), tab.setter(attribute), **spec)


def setting(tab: Tab, name: str, **spec: Any) -> None:
    """The widget that a parameter's declaration calls for."""
    session = tab.session
    parameter, value, kind = session.parameters[name], session.value(name), "input"
    if isinstance(parameter, Number) and parameter.slider:
        kind, spec["range"] = "slider", parameter.slider
    elif isinstance(parameter, Choice) or name == "target_function":
        kind, spec["options"] = "chooser", list(dict.fromkeys([*session.options(name), value]))
        if name != "target_function":  # of which there are too many to try
            spec["refusals"] = tab.remembered(
                f"refusals of {name}", [session, session.given], lambda: _refusals(tab, name)
            )
    spec |= {"help": parameter.help, "waiting": name in session.waiting}
    control(tab, kind, caption_of(name), value, partial(session.set, name), **spec)


def _refusals(tab: Tab, name: str) -> dict[str, str]:
    session = tab.session
    with spelt_as_on_pages():
        return {option: session.refusal(name, option, session.given) for option in session.options(name)}


def upload(tab: Tab, caption: str, accept: str, receive: Callable[[str, bytes], None]) -> None:
    """`receive` gets the file's name and contents."""

    def take(file: dict[str, Any]) -> None:
        data, tab.arriving = bytes(tab.arriving), bytearray()
        require_small(file["size"])
        if len(data) != file["size"]:
            raise ValueError(f"Only a part of {file['name']} arrived. Choose it again.")
        receive(file["name"], data)

    def add(piece: dict[str, Any], buffers: Sequence[bytes] = ()) -> None:
        tab.arriving[min(piece["start"], MAX_BYTES) :] = b"".join(buffers)
        if piece["last"]:
            tab.handler(take)(piece)

    Upload(caption=caption, accept=accept, limit=MAX_BYTES, event_sent=add).key(caption)
