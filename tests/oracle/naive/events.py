"""Runs handlers, and grants and takes mutations."""

from hoyle import ir
from hoyle.values import MUTATION, symbol
from tests.oracle.naive.state import Event, Frame


def is_own(node):
    """Whether a filter is `self` or `parent`."""
    return isinstance(node.target if isinstance(node, ir.Parent) else node, ir.Self)


def listens(thing, handler):
    return thing.awake or (handler.counts and not (thing.gone or thing.shelved))


class Events:
    def listeners(self, name, event):
        found = [(None, handler) for handler in self.program.handlers]
        found += [
            (thing, handler)
            for thing in self.things
            for handler in thing.type.handlers
            if listens(thing, handler)
        ]
        found = [
            (thing, handler)
            for thing, handler in found
            if handler.event == name
            and all(self.value(v, Frame(thing)) == event.values[i] for i, v in handler.filters if is_own(v))
        ]
        return sorted(found, key=lambda pair: (pair[1].counts, -(self.fixed(pair[1].priority) or 0)))

    def hear(self, thing, handler, event):
        used, frame = thing.used if thing else self.used, Frame(thing, {handler.local: event})
        if handler in used or (thing and handler not in thing.type.handlers):
            return

        def run(block, frame):
            self.reached[
                "status: counts" if handler.counts else "handler: once" if handler.once else "handler"
            ] += 1
            if handler.once:
                used.add(handler)
            self.guarded(block, frame)

        heard = all(self.quietly(value, frame) == event.values[index] for index, value in handler.filters)
        if heard and all(self.quietly(guard.test, frame) for guard in handler.guards):
            self.nested(handler.body, frame, run)

    def announce(self, name, event):
        self.events.append(event)
        for thing, handler in self.listeners(name, event):
            passed_over = thing in event.deaf if handler.counts else event.stopped
            if not passed_over and (thing is None or listens(thing, handler)):
                self.hear(thing, handler, event)
        self.events.pop()

    def emit(self, name, *fields):
        self.signals[name] += 1
        event = Event(self.record(name), [*fields, False])
        self.announce(name, event)
        return event.record(event.values)

    def run_own(self, thing, name):
        """Its `on spawn` or `on destroy`."""
        event = Event(tuple, [])
        handlers = [handler for handler in thing.type.handlers if handler.event == name]
        for handler in sorted(handlers, key=lambda handler: -(self.fixed(handler.priority) or 0)):
            if not thing.gone and not event.stopped:
                self.hear(thing, handler, event)

    def grant(self, name, thing):
        if (
            thing
            and not thing.gone
            and name in thing.type.mutations
            and name not in thing.stored[ir.MUTATIONS]
        ):
            self.reached["mutation: gained"] += 1
            thing.stored[ir.MUTATIONS] += (symbol(MUTATION, str(name)),)
            self.run(thing.type.mutations[name].on_gained, thing)

    def lose(self, thing, name):
        if not thing.gone and name in thing.stored.get(ir.MUTATIONS, ()):
            self.reached["mutation: lost"] += 1
            thing.stored[ir.MUTATIONS] = tuple(m for m in thing.stored[ir.MUTATIONS] if m != name)
            if name in thing.type.mutations:
                self.run(thing.type.mutations[name].on_lost, thing)
