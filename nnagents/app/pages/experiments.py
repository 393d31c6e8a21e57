"""The Experiments page: choose what to vary, watch it run, and open any run."""

from functools import partial

from ..state.experiments import values_caption
from ..state.outlook import Status
from ..state.page_sweep import PageSweep
from ..state.results import Results, progress
from ..state.typed import caption
from ..widgets.components import Reveal
from ..widgets.controls import button, control
from ..widgets.elements import box, chart, status_line, table, text
from ..widgets.tab import Tab

_NOTHING = "(nothing)"


def experiments_page(tab: Tab) -> None:
    """The form, the summary and the runs."""
    sweep = tab.space.sweep
    with box("column left"):
        _form(tab)
        _buttons(tab)
    if sweep is None or not sweep.done:
        with box("column middle"):
            text("The results will be drawn here.", "hint empty")
        return
    results: Results = tab.remembered("results", [sweep.table, sweep.stage], partial(Results, sweep))
    with box("column middle"):
        _summary(tab, sweep, results)
    with box("column right"):
        with box("strip"):
            button(tab, "results as CSV", lambda: tab.offer("results.csv", results.runs_csv()))
            button(tab, "summary as CSV", lambda: tab.offer("summary.csv", results.summary_csv()))
            button(tab, "plots as SVG", lambda: tab.offer("plots.svg", results.svg()))
        Reveal(subject=str(sweep.setting))
        runs, (head, *rows) = results.runs, results.runs_table
        open_run = tab.handler(lambda row: tab.space.open_run(sweep, runs.iloc[row]))
        table(results.runs_caption, head, rows, open_run, look="settings")


def _form(tab: Tab) -> None:
    space, state = tab.space, tab.space.experiments
    form, paths = state.form, {exhibit.title: path for path, exhibit in space.exhibits.items()}

    def choose_model(title: str) -> None:
        state.choose_model(space.session_at(paths[title]))

    control(tab, "chooser", "model", state.session.exhibit.title, choose_model, options=list(paths))
    text(state.about_the_rest, "hint")
    for number, (word, (name, values)) in enumerate(zip(("vary", "and vary"), form.axes, strict=True)):
        names: dict[str, str | None] = {_NOTHING: None} if number else {}
        names |= {caption(each): each for each in [*state.parameters, *filter(None, [name])]}
        choose = partial(lambda number, names, chosen: state.choose_axis(number, names[chosen]), number, names)
        taken = {caption(other): "It is varied already." for other, _ in form.axes if other and other != name}
        control(tab, "chooser", word, caption(name) if name else _NOTHING, choose, options=list(names), refusals=taken)
        if name:
            hint = "10x(5L 5P) 50R; 50L 50P 50R" if name == "schedule" else "a, b, c  or  from:to:step"
            spec = {"placeholder": hint, "place": word}
            control(tab, "input", values_caption(name), values, partial(state.set_values, number), **spec)
            text(state.about_values(number), "hint")
    with box("strip"):
        control(tab, "input", "seeds", form.seeds, state.set_seeds)
        if not state.has_own_end:
            control(tab, "input", "epochs", form.steps, state.set_steps)


def _buttons(tab: Tab) -> None:
    state = tab.space.experiments
    with box("strip"):
        button(tab, "run", state.run, runs=True, disabled=state.is_running)
        button(tab, "cancel", state.stop, disabled=not state.is_running)
    about = "This form as a file for the command nnagents sweep"
    if state.session.exhibit.is_netlogo:
        button(tab, "experiment file", lambda: tab.offer("experiment.toml", state.as_toml()), runs=True, help=about)
    if state.sweep:
        box("", tag="progress", label="Progress", value=f"{state.sweep.progress():.4f}", max="1")
        status_line(progress(state.sweep))
    if state.has_moved_on:
        status_line(Status("The results are of the form as it was. Press run for this one.", "waiting"))


def _summary(tab: Tab, sweep: PageSweep, results: Results) -> None:
    def choose_setting(row: int) -> None:
        sweep.setting = None if row == sweep.setting else row

    def choose_measure(chosen: str) -> None:
        sweep.measure = measures[chosen]

    def choose_stage(chosen: str) -> None:
        sweep.measure = results.measure  # another stage may have another usual one
        sweep.show_stage(ends[chosen] or sweep.stages)

    measures = {caption(name): name for name in results.measures}
    ends = {"the run": None} | {f"stage {number}": number for number in range(1, sweep.stages)}
    text(results.description, "hint")
    with box("strip above-plot"):
        if sweep.stages > 1:
            end = next(name for name, number in ends.items() if number == sweep.stage)
            control(tab, "chooser", "at the end of", end, choose_stage, options=list(ends))
        control(tab, "chooser", "measure", caption(results.measure), choose_measure, options=list(measures))
        if results.offers_curves:
            control(tab, "switch", "curves?", sweep.shows_curves, partial(setattr, sweep, "shows_curves"))
        elif sweep.why_no_curves:
            text(f"No curves: they need {sweep.why_no_curves}.", "hint")
    with box("panels"):
        for plot in results.plots():
            chart(tab, plot)
    head, *rows = results.settings_table
    choose = tab.handler(choose_setting)
    table("Each setting (click one to list its runs)", head, rows, choose, chosen=sweep.setting, look="settings")
