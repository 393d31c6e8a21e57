"""Keeps Mesa's clock, ids and DataCollector right. That takes some of Mesa's private names."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import mesa

from ..core.network import despite_interrupts

_STEPS_ARE_EVENTS = hasattr(mesa.Model, "_advance_time")  # from Mesa 3.5
NO_RECORDS: dict[str, Any] = {"steps": None, "tables": {}, "agents": [], "types": []}


class Collector(mesa.DataCollector):
    """Until its reporters are changed, it can take a whole row of plain values from one function."""

    _row_of: Callable[[Any], Iterable[Any]] | None = None
    _first_reporters: list[Any]

    def take_rows_from(self, row_of: Callable[[Any], Iterable[Any]]) -> None:
        """A function of the model that gives what the present reporters would."""
        self._first_reporters, self._row_of = list(self.model_reporters.items()), row_of

    def collect(self, model: Any) -> None:
        """As Mesa's does, in a third of the time."""
        if not self._row_of or not self._is_as_it_was():
            return super().collect(model)
        columns = map(self.model_vars.__getitem__, self.model_reporters)
        deque(map(list.append, columns, self._row_of(model)), maxlen=0)
        if hasattr(self, "_collection_steps"):
            self._collection_steps.append(model.time)

    def _is_as_it_was(self) -> bool:
        has_more = self.agent_reporters or self.agenttype_reporters
        return not has_more and list(self.model_reporters.items()) == self._first_reporters


class MesaModel(mesa.Model):
    """A Mesa model whose clock can be set, and is put back if a step fails."""

    time: float

    def __init__(self, seed: int) -> None:
        self._last_id = self._steps_taken = 0
        self._in_mesa_step = False
        super().__init__(rng=seed)
        self._user_step: Callable[[], None] = partial(self._take_step, self._user_step)

    def register_agent(self, agent: Any) -> None:
        """Numbers the agents itself, since Mesa 3.3's counters would keep every model alive."""
        super().register_agent(agent)
        self.__dict__["_last_id"] = agent.unique_id = self._last_id + 1
        getattr(mesa.Agent, "_ids", {}).pop(self, None)

    def _take_step(self, step: Callable[[], None]) -> None:
        """Calls the `step` method of the class, once Mesa has advanced its clock."""
        step()
        self.__dict__["_steps_taken"] = self.steps

    def _wrapped_step(self, *arguments: Any) -> None:
        """Mesa puts this in the place of `step`."""
        if arguments:
            raise ValueError("step() takes no arguments. For several steps, call it in a loop.")
        if not _STEPS_ARE_EVENTS:
            self._guarding_the_clock(super()._wrapped_step)
        elif len(events := self._event_list._events) == 1 and events[0] is self._default_schedule._current_event:
            self._guarding_the_clock(self._take_only_event)
        else:
            super()._wrapped_step()  # which calls _advance_time

    def _take_only_event(self) -> None:
        """Moves the step's event on, where Mesa would make a new one. That saves a sixth of a small compiled step."""
        event, time = self._event_list._events[0], self.time + 1
        if event.time == time and not event.CANCELED:
            event.time = time + 1
            object.__setattr__(self, "time", time)  # past a subclass's checks, but not past Mesa's observers
            self.__dict__["steps"] += 1
            self._user_step()
        if len(self._event_list._events) > 1 or event.time != time + 1:  # the step has scheduled some, or was not due
            super()._advance_time(time)

    def _advance_time(self, until: float) -> None:
        self._guarding_the_clock(partial(super()._advance_time, until))

    def _guarding_the_clock(self, advance: Callable[[], None]) -> None:
        attributes = self.__dict__  # which Ctrl-C cannot interrupt, unlike our __setattr__
        try:
            attributes["_in_mesa_step"] = True
            advance()
            attributes["_in_mesa_step"] = False
        except BaseException:
            attributes["_in_mesa_step"] = False
            despite_interrupts(partial(self._set_clock, self._steps_taken))
            raise

    def _set_clock(self, steps: int) -> None:
        self.steps = self._steps_taken = steps
        if hasattr(self, "time"):  # from Mesa 3.4
            self.time = float(steps)
        if _STEPS_ARE_EVENTS:  # the next one has to move too
            self._default_schedule.pause()
            self._default_schedule.resume()

    def _skip_to(self, steps: int) -> None:
        """Set a new model's clock, passing over the events that its constructor has scheduled until then."""
        if _STEPS_ARE_EVENTS and steps > self.time:
            self._default_schedule.pause()
            recurring = {generator: generator.function for generator in self._event_generators}
            for event in self._event_list.peek_ahead(len(self._event_list)) if len(self._event_list) else ():
                if event.time <= steps and getattr(event.fn(), "__self__", None) not in list(recurring):
                    event.cancel()
            for generator in recurring:
                generator.function = lambda: lambda: None  # a weak reference to a function that does nothing
            super()._advance_time(steps)
            for generator, function in recurring.items():
                generator.function = function
        self._set_clock(steps)

    def _pending_events(self) -> int:
        """How many are scheduled, besides the next step."""
        return max(0, len(self._event_list) - 1) if _STEPS_ARE_EVENTS else 0

    def _collect(self) -> None:
        """Add a row to the history. A tick that ends outside Mesa's `step` moves Mesa's clock as well."""
        if not self._in_mesa_step:
            self._set_clock(self.steps + 1)
        self.datacollector.collect(self)
        self.__dict__["_steps_taken"] = self.steps


def history_mark(collector: Any) -> Callable[[], None]:
    """A function that takes a DataCollector back to where it is now."""
    columns = [*collector.model_vars.values(), getattr(collector, "_collection_steps", [])]
    for table in collector.tables.values():
        columns += table.values()
    records = (collector._agent_records, collector._agenttype_records)
    lengths, sizes = list(map(len, columns)), (len(records[0]), len(records[1]))

    def go_back() -> None:
        for values, length in zip(columns, lengths, strict=True):
            del values[length:]
        for by_step, size in zip(records, sizes, strict=True):
            while len(by_step) > size:
                by_step.popitem()

    return go_back


def records_of(collector: Any) -> dict[str, Any]:
    """All that a DataCollector holds besides its `model_vars`."""
    by_type = collector._agenttype_records.items()
    return {
        "steps": getattr(collector, "_collection_steps", None),
        "tables": collector.tables,
        "agents": list(collector._agent_records.items()),
        "types": [(step, {kind.__name__: rows for kind, rows in records.items()}) for step, records in by_type],
    }


def restore_records(collector: Any, records: dict[str, Any], rows: int) -> None:
    """Put back what `records_of` gave, for a history of so many rows."""
    if hasattr(collector, "_collection_steps"):  # Mesa 3.5 keeps one for each row
        collector._collection_steps = list(records["steps"] or range(rows))
    for name, table in records["tables"].items():
        collector.tables[name] = {column: list(values) for column, values in table.items()}
    collector._agent_records = dict(records["agents"])
    kinds = {kind.__name__: kind for kind in collector.agenttype_reporters}
    collector._agenttype_records = {
        step: {kinds[name]: rows for name, rows in by_name.items() if name in kinds}
        for step, by_name in records["types"]
    }


def clear_history(collector: Any) -> None:
    """All but its tables, which `collect` does not fill."""
    steps = getattr(collector, "_collection_steps", [])
    for records in (*collector.model_vars.values(), steps, collector._agent_records, collector._agenttype_records):
        records.clear()
