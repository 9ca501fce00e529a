"""Statements that make, move, change and end objects, statuses, skills, records and mutations."""

from collections.abc import Sequence

from hoyle import ir
from hoyle.check.analysis import ACTS
from hoyle.check.expressions.calls import CALLABLE, FUNCTION, fields_for, skip_arguments
from hoyle.check.expressions.dotted import as_ref
from hoyle.check.expressions.members import ANY_LIST, far_members, find_members, find_on_kinds
from hoyle.check.expressions.predicates import concrete, kinds_or_mutation
from hoyle.check.expressions.words import holds_type_nearby, mutation_value
from hoyle.check.scope import Scope, checks
from hoyle.check.statements.plain import is_writable, stored, value_for
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.fitting import is_open
from hoyle.check.symbols.kinds import NO_KINDS, Keys
from hoyle.diagnostics import Note, Place
from hoyle.model.functions import SIGNATURES
from hoyle.syntax import nodes

Values = tuple[tuple[str, ir.Expr], ...]


def _type_to_make(cx: Scope, node: nodes.Expr, verb: str) -> tuple[ir.Expr, Keys | None]:
    """What follows `spawn`, `become` or `apply`, and the types that it may give."""
    kinds = cx.an.kinds
    if isinstance(node, nodes.Call) and (ref := as_ref(cx, node.callee)):
        word = ref.name.text
        declared = cx.an.names.find(word, CALLABLE, cx.pack) or far_members(cx, word, FUNCTION)
        if not declared and (word not in SIGNATURES or not node.arguments):
            # Only labels tell the parser that brackets hold first values, so these have none.
            _first_values(cx, None, node.arguments)
            node = node.callee
    want = ir.TypeType(kinds.all)
    what = cx.expr(node, want)
    if not isinstance(what.type, ir.TypeType):
        cx.fit(what, want, f"what follows `{verb}`")
        return what, None
    keys = what.type.kinds
    statuses = keys & kinds.statuses
    if what.type.mutations and not keys:
        cx.out.error(
            "type-mismatch", f"`{verb}` needs a type, but this is a mutation", what.place, "write `grant`"
        )
    elif verb == "apply" and keys and not statuses:
        message = f"`apply` needs a status, but this is {cx.describe(what.type)}"
        cx.out.error("type-mismatch", message, what.place, "declare it with `status`, or write `spawn`")
    elif verb == "spawn" and keys and statuses == keys:
        message = f"{kinds.describe(keys)} is a status, which `spawn` cannot make"
        cx.out.error("type-mismatch", message, what.place, "write `apply … to …`")
    elif verb == "become":
        return what, keys
    else:
        wanted = statuses if verb == "apply" else keys - statuses
        return cx.fit(what, ir.TypeType(wanted), f"what follows `{verb}`"), wanted
    return what, None


def _first_values(cx: Scope, keys: Keys | None, arguments: Sequence[nodes.Argument]) -> Values:
    given: dict[str, ir.Expr] = {}
    for argument in arguments:
        label = argument.label
        found: Sequence[Entry] = ()
        if not label:
            message = "a first value needs the name of its prop"
            cx.out.error("bad-arguments", message, argument.place, "write it as in `fuel: 80`")
        elif label.text in given:
            cx.out.error("bad-arguments", f"`{label.text}` is given twice", label.place)
        elif keys is not None:
            found = find_on_kinds(cx, keys, label, ("prop",))
        if label and found and is_writable(cx, found, label.place, "given a first value"):
            type = cx.an.type_of_all(found) or ir.UNKNOWN
            given[label.text] = value_for(cx, argument.value, found, type, f"the value for `{label.text}`")
        else:
            cx.expr(argument.value, ir.UNKNOWN)
    return tuple(given.items())


def _destination(cx: Scope, node: nodes.Expr) -> tuple[ir.Into, Sequence[Entry]]:
    """What follows `into`, and the slots that it may name."""
    kinds = cx.an.kinds
    target = cx.expr(node, ir.ObjectType(kinds.all) if isinstance(node, nodes.Ref) else ANY_LIST)
    into, slots = _as_destination(cx, target)
    is_place = isinstance(target.type, ir.ObjectType) or target.type is ir.PLACE or is_open(target.type)
    if into.target is target and not is_place:
        cx.mismatch(target, "an object or one of its slots", "what follows `into`")
    return into, slots


def _as_destination(cx: Scope, target: ir.Expr) -> tuple[ir.Into, Sequence[Entry]]:
    if isinstance(target, ir.Items):
        return ir.Into(target.target, target.name, place=target.place), cx.an.meanings.get(target, ())
    if isinstance(target, ir.Contents) and target.which == "contents":
        slots = cx.an.kinds.members(cx.kinds_of(target.target) or NO_KINDS, ("slot",), "contents")
        return ir.Into(target.target, "contents" if slots else None, place=target.place), slots
    return ir.Into(target, place=target.place), ()


@checks(nodes.Spawn)
def spawn(node: nodes.Spawn, cx: Scope, want: ir.Type | None) -> ir.Expr:
    cx.need(ACTS, node.place, "`spawn`")
    what, keys = _type_to_make(cx, node.what, "spawn")
    values = _first_values(cx, keys, node.arguments)
    into = _destination(cx, node.into)[0] if node.into else None
    type = ir.UNKNOWN if keys is None else cx.an.kinds.object(keys)
    return ir.Spawn(what, values, into, type=type, place=node.place)


@checks(nodes.Copy)
def copy(node: nodes.Copy, cx: Scope, want: ir.Type | None) -> ir.Expr:
    cx.need(ACTS, node.place, "`spawn`")
    original = cx.object(node.original, "what follows `copy of`")
    if (keys := cx.kinds_of(original)) and keys <= cx.an.kinds.statuses:
        message = f"{cx.describe(original.type)} is a status, which `spawn` cannot make"
        cx.out.error("type-mismatch", message, original.place, "write `apply type_of(…) to …`")
    into = _destination(cx, node.into)[0] if node.into else None
    return ir.Spawn(original, (), into, True, type=original.type, place=node.place)


def _need_order(cx: Scope, slots: Sequence[Entry], word: str, place: Place) -> None:
    if slots and not any(slot.node.ordered for slot in slots):
        name = slots[0].name
        message = f"`{word}` needs an ordered slot, and `{name}` lists its objects oldest first"
        note = Note(f"`{name}` is declared here", slots[0].place)
        cx.out.error("not-ordered", message, place, f"declare it as `slot {name} ordered`", note)


@checks(nodes.Shuffle)
def shuffle(node: nodes.Shuffle, cx: Scope) -> ir.Statement:
    slot = cx.expr(node.slot, ANY_LIST)
    into, slots = _as_destination(cx, slot)
    if not into.slot and slot.type not in (ir.PLACE, ir.UNKNOWN):
        is_list = isinstance(slot.type, ir.ListType)
        help = (
            "a list never changes: `shuffled(xs)` gives a new one" if is_list else "as in `shuffle hero.draw`"
        )
        cx.mismatch(slot, "an ordered slot", "what follows `shuffle`", help)
    _need_order(cx, slots, "shuffle", slot.place)
    return ir.Shuffle(into, place=node.place)


@checks(nodes.Move)
def move(node: nodes.Move, cx: Scope) -> ir.Statement:
    what = cx.object(node.what, f"what follows `{node.verb}`")
    into, slots = _destination(cx, node.into)
    at = cx.optional(node.at, ir.NUMBER, "the position after `at`")
    if not into.slot and (at or node.verb == "put"):
        kinds, moved = cx.an.kinds, cx.kinds_of(what) or NO_KINDS
        every = kinds.slots_of(cx.kinds_of(into.target) or NO_KINDS)
        slots = [slot for slot in every if not kinds.held_by([slot]).isdisjoint(moved)]
    if node.verb == "put":
        cx.calls(slots, node.place)
    if at and node.verb != "move":
        help = f"after the `{node.verb}`, `move` it to its position"
        cx.out.error("misplaced", f"only `move` takes `at`, and this is `{node.verb}`", at.place, help)
    elif at:
        _need_order(cx, slots, "at", into.place)
    return ir.Move(node.verb, what, into, at, place=node.place)


@checks(nodes.Destroy)
def destroy(node: nodes.Destroy, cx: Scope) -> ir.Statement:
    return ir.Destroy(cx.object(node.what, "what follows `destroy`"), place=node.place)


@checks(nodes.Become)
def become(node: nodes.Become, cx: Scope) -> ir.Statement:
    subject = cx.object(node.subject, "what follows `for`") if node.subject else cx.this(node.place)
    what, targets = _type_to_make(cx, node.what, "become")
    kinds, sources = cx.an.kinds, cx.kinds_of(subject)
    if isinstance(subject, ir.Self) and cx.holder:
        sources = cx.holder.kinds
    ends = [keys for keys in (sources, targets) if keys]
    if any(keys <= kinds.statuses for keys in ends) and any(keys.isdisjoint(kinds.statuses) for keys in ends):
        message = f"{kinds.describe(ends[0])} cannot become {kinds.describe(ends[1])}: only one is a status"
        cx.out.error("type-mismatch", message, what.place, "use `apply`, `spawn` or `destroy`")
    elif sources and targets and not kinds.table_by_type(node.what, cx.pack):
        cx.an.learn_becomes(sources, targets)
    return ir.Become(subject, what, place=node.place)


@checks(nodes.Transfer)
def transfer(node: nodes.Transfer, cx: Scope) -> ir.Transfer | None:
    source, target = (stored(cx, end, "transferred", ir.NUMBER) for end in (node.source, node.target))
    leaving, coming = (
        cx.amount(end, "what is transferred") if end else ir.UNKNOWN for end in (source, target)
    )
    amount = cx.value(node.amount, leaving, "the amount that leaves")
    arriving = cx.optional(node.arriving, coming, "the amount that arrives")
    if target and not arriving and not is_open(leaving) and not is_open(coming) and leaving is not coming:
        cx.mismatch(
            target, cx.describe(leaving), "the target of this transfer", "say what arrives, with `as`"
        )
    linked = []
    for prop, share in node.linked:
        if read := stored(cx, prop, "written", ir.NUMBER):
            linked.append((read, cx.value(share, cx.amount(read, "what is added to"), "the amount")))
    if not source or not target:
        return None
    return ir.Transfer(amount, source, target, arriving, node.overflow, tuple(linked), place=node.place)


@checks(nodes.Do)
def do(node: nodes.Do, cx: Scope) -> ir.Statement:
    subject = cx.object(node.subject, "what an interaction is done on")
    cx.calls(find_members(cx, subject, node.name, ("interaction",)), node.place, waits=not node.starts)
    instrument = cx.object(node.instrument, "the instrument") if node.instrument else None
    agent = cx.object(node.agent, "the agent") if node.agent else None
    return ir.Do(subject, node.name.text, instrument, agent, node.starts, place=node.place)


@checks(nodes.Apply)
def apply(node: nodes.Apply, cx: Scope) -> ir.Statement:
    what, keys = _type_to_make(cx, node.what, "apply")
    values = _first_values(cx, keys, node.arguments)
    target = cx.object(node.target, "what a status is applied to")
    duration = cx.expr(node.duration, ir.DURATION) if node.duration else None
    turns = cx.optional(node.turns, ir.NUMBER, "the count of turns")
    kinds = cx.an.kinds
    counts = bool(keys and not keys.isdisjoint(kinds.having("counts", "")))
    if duration and counts and duration.type is ir.NUMBER:
        cx.mismatch(duration, "turns or a duration", "what follows `for`", "write it as in `for 2 turns`")
    elif duration:
        duration = cx.fit(duration, ir.DURATION, "the time after `for`")
    elif turns and keys and not counts and keys.isdisjoint(kinds.incomplete):
        message = f"{kinds.describe(keys)} cannot last for turns, as it has no `counts turns` line"
        help = "say in the status what ends a turn, as in `counts turns on turn_end(who: parent)`"
        cx.out.error("counts-no-turns", message, turns.place, help)
    source = cx.object(node.source, "the source after `from`") if node.source else None
    return ir.Apply(what, values, target, duration, source, turns, place=node.place)


@checks(nodes.Remove)
def remove(node: nodes.Remove, cx: Scope) -> ir.Statement:
    target = cx.object(node.target, "what follows `from`")
    meant, mutation = kinds_or_mutation(cx, node.what, target, "what follows `remove`")
    kinds, types = cx.an.kinds, concrete(cx, meant)
    if isinstance(types, frozenset) and types and not mutation and types.isdisjoint(kinds.statuses):
        message = f"`remove` takes off a status or a mutation, and {kinds.describe(types)} is neither"
        cx.out.error("type-mismatch", message, node.what.place, "use `destroy` or `move`")
    return ir.Remove(target, types, mutation, place=node.place)


@checks(nodes.Grant)
def grant(node: nodes.Grant, cx: Scope) -> ir.Statement:
    target, what = cx.object(node.target, "what follows `to`"), node.what
    if isinstance(what, nodes.Name) and not holds_type_nearby(cx, what.text):
        name = nodes.Ident(what.text, place=what.place)
        if what.text in cx.an.kinds.mutations or not cx.an.names.find(what.text, ("const", "type"), cx.pack):
            find_members(cx, target, name, ("mutation",))
            return ir.Grant(mutation_value(cx, name), target, place=node.place)
    value = cx.expr(what, ir.TypeType(NO_KINDS, cx.an.kinds.mutations))
    is_mutation = isinstance(value.type, ir.TypeType) and (
        value.type.mutations or value.type == cx.an.kinds.any_type
    )
    if not is_mutation and not is_open(value.type):
        cx.mismatch(value, "a mutation", "what follows `grant`", "a status is given with `apply`")
    return ir.Grant(value, target, place=node.place)


@checks(nodes.Activate)
def activate(node: nodes.Activate, cx: Scope) -> ir.Statement:
    skill, kinds = cx.expr(node.skill), cx.an.kinds
    keys = cx.kinds_of(skill)
    if skill.type is not ir.UNKNOWN and (
        keys is None or (keys and keys.isdisjoint(kinds.skills | kinds.incomplete))
    ):
        cx.mismatch(skill, "a skill", f"what follows `{'activate' if node.on else 'deactivate'}`")
    return ir.Activate(skill, node.on, place=node.place)


@checks(nodes.Remember)
def remember(node: nodes.Remember, cx: Scope) -> ir.Statement | None:
    memory = cx.expr(node.memory, ANY_LIST)
    found = cx.an.meanings.get(memory, ())
    each = memory.type.item if isinstance(memory.type, ir.ListType) else None
    if not isinstance(memory, ir.Read) or not isinstance(each, ir.RecordType) or found[0].kind != "memory":
        if memory.type is not ir.UNKNOWN and each is not ir.UNKNOWN:
            cx.mismatch(memory, "a memory", "what follows `remember`", "declare one with `memory`")
        skip_arguments(cx, node.arguments, node.place)
        return None
    if len(node.arguments) == 1 and not node.arguments[0].label:
        trial = cx.aside()
        if trial.expr(node.arguments[0].value, each).type in (each, ir.UNKNOWN) and not trial.out.diagnostics:
            return ir.Remember(
                memory.target, memory.name, cx.expr(node.arguments[0].value, each), place=node.place
            )
    record = ir.RecordOf(
        each.name, fields_for(cx, cx.an.names.records[each.name], node), type=each, place=node.place
    )
    return ir.Remember(memory.target, memory.name, record, place=node.place)
