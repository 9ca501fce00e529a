"""The unfinished object that a recipe makes."""

from dataclasses import replace
from typing import Literal

from hoyle import limits
from hoyle.codex import build
from hoyle.codex.catalog import TypeSource
from hoyle.codex.members.conditions import requires
from hoyle.codex.metadata import metadata_of
from hoyle.codex.reading.data import Item
from hoyle.codex.scope import Scope
from hoyle.syntax import nodes as n

MEMBERS = {"slot": ("materials",), "prop": ("progress", "finished_steps")}
_EACH = "a material"
_USED = "what is used"


def unfinished(scope: Scope, product: TypeSource, name: str, recipe: Item) -> list[n.Node]:
    steps = recipe["steps"].value
    if len(steps) > limits.NESTING // 2:
        message = f"this passes the limit on the steps of a recipe, {limits.NESTING // 2}"
        scope.context.report("limit", message, recipe["steps"].key)
        return []
    return [_Recipe(scope, product, recipe).definition(name)]


class _Recipe:
    def __init__(self, scope: Scope, product: TypeSource, recipe: Item) -> None:
        self.scope = scope
        self.product = product
        self.recipe = recipe
        self.place = recipe.key
        self.steps: list[Item] = recipe["steps"].value

    def ident(self, text: str) -> n.Ident:
        return n.Ident(text, place=self.place)

    def name(self, text: str) -> n.Name:
        return n.Name(text, place=self.place)

    def prop(self, name: str) -> n.Member:
        return build.prop(build.this(self.place), self.ident(name))

    def materials(self) -> n.Member:
        return build.slot(build.this(self.place), self.ident("materials"))

    def count(self, need: Item) -> n.Expr:
        return self.scope.context.optional(need, "count") or build.number(1, need.place)

    def duration(self, step: Item) -> n.Expr:
        return self.scope.context.expression(step["duration"])

    def total(self, parts: list[n.Expr]) -> n.Expr:
        if all(isinstance(part, n.Number) for part in parts):
            return n.Number(sum(part.value for part in parts if isinstance(part, n.Number)), place=self.place)
        return build.joined("+", parts, self.place)

    def end_of(self, index: int) -> n.Expr:
        return self.total([self.duration(step) for step in self.steps[: index + 1]])

    def definition(self, name: str) -> n.Definition:
        place, product = self.place, self.product
        tags = [tag for tag in self.scope.context.catalog.tags_of(product) if tag.text != "wip"]
        if (taken := self.scope.context.in_progress_tags) is not None:
            tags = [tag for tag in tags if tag.text in taken]
        done = n.Become(build.type_ref(product.name, place), place=place)
        finish: list[n.Statement] = [done]
        if ("slot", "materials") in self.scope.context.catalog.mixed(product):
            finish = [self.let_fall([]), done]
        progress = n.Prop(
            self.ident("progress"),
            build.number(0, place),
            low=build.number(0, place),
            high=self.end_of(len(self.steps) - 1),
            body=(build.handler("max", build.block(finish, place), place),),
            place=place,
        )
        body: list[n.Node] = [
            n.Tags((*(replace(tag) for tag in tags), self.ident("wip")), place=place),
            n.Flag("unstackable", place=place),
            n.Flag("unusable", place=place),
            self.slot(),
            progress,
        ]
        if len(self.steps) > 1:
            body.append(n.Prop(self.ident("finished_steps"), build.number(0, place), place=place))
        return n.Definition(
            self.ident(f"{product.name}__{name}"),
            "type",
            body=(*body, self.work(), *self.offer()),
            doc=self.recipe.plain("doc"),
            metadata={"product": product.name, "recipe": name}
            | (metadata_of(self.recipe, "icon", "conditions", "steps", "deftness") or {}),
            place=place,
        )

    def slot(self) -> n.Slot:
        alike: dict[str, list[Item]] = {}
        for step in self.steps:
            for need in step.each("requires"):
                alike.setdefault(repr(metadata_of(need, "tag", "object", "not")), []).append(need)
        cells = tuple(
            n.SlotCell(
                (build.match(needs[0]),), self.total(list(map(self.count, needs))), place=needs[0].place
            )
            for needs in alike.values()
        )
        return n.Slot(
            self.ident("materials"), cells=cells, placement=(self.ident("manual"),), place=self.place
        )

    def offer(self) -> list[n.Node]:
        """A formula that nothing calls, so that the recipe's conditions are checked like any others."""
        scope = replace(self.scope, what="a recipe's condition", roles=()).naming("agent", "agent")
        tests = [require.test for require in requires(scope, self.recipe.each("conditions"))]
        if not tests:
            return []
        agent = n.Parameter(self.ident("agent"), build.named_type("any", self.place), place=self.place)
        test = build.joined("and", tests, self.place)
        return [n.Formula(self.ident("is offered"), (agent,), test, place=self.place)]

    def is_current(self, index: int) -> n.Expr:
        """For a step that is not the last, given that no earlier one is current."""
        return build.binary("<", self.prop("progress"), self.end_of(index))

    def by_step(self, values: list[n.Expr]) -> n.Expr:
        chosen = values[-1]
        for index in reversed(range(len(values) - 1)):
            chosen = n.Conditional(values[index], self.is_current(index), chosen, place=self.place)
        return chosen

    def work(self) -> n.Interaction:
        place, context = self.place, self.scope.context
        enough = self.by_step([self.is_supplied(step) for step in self.steps])
        opening = requires(self.scope.at("`crafting_conditions`", "agent"), context.crafting_conditions)
        opening.append(n.Require(enough, self.ident("missing_materials"), place=place))
        statements = self.finish_step(len(self.steps) - 1)
        for index in reversed(range(len(self.steps) - 1)):
            then, otherwise = build.block(self.finish_step(index), place), build.block(statements, place)
            statements = [n.If(self.is_current(index), then, otherwise, place=place)]
        takes = self.by_step([build.minutes(self.time_for(step)) for step in self.steps])
        return n.Interaction(
            self.ident("work"), build.block(opening + statements, place), (), takes, place=place
        )

    def time_for(self, step: Item) -> n.Expr:
        """In minutes, and in the agent's hands."""
        deftness = self.recipe.get("deftness")
        if deftness is None:
            return self.duration(step)
        place, zero = deftness.key, build.number(0, deftness.key)
        skill = build.prop(n.Role("agent", place=place), build.ident(deftness["skill"]))
        is_deft = n.Is(skill, build.ref(deftness["from_stage"], "stage"), "is at least", place=place)
        change = n.Conditional(self.scope.context.expression(deftness["minutes"]), is_deft, zero, place=place)
        return build.call("max", place, build.binary("+", self.duration(step), change), zero)

    def meets(self, need: Item) -> n.Expr:
        return n.Is(self.name(_EACH), build.match(need), place=need.place)

    def lists(self, step: Item, cut: bool = False) -> n.ListOf:
        """For each requirement, the materials that meet it; with `cut`, no more than it needs."""
        queries = (
            build.query(_EACH, self.materials(), self.meets(need), self.count(need) if cut else None)
            for need in step.each("requires")
        )
        return n.ListOf(tuple(queries), place=step.place)

    def allotted(self, step: Item) -> n.Expr:
        counts = n.ListOf(tuple(map(self.count, step.each("requires"))), place=step.place)
        return build.call("allot", step.place, self.lists(step), counts)

    def is_supplied(self, step: Item) -> n.Expr:
        return build.present(self.allotted(step)) if step.each("requires") else n.Bool(True, place=step.place)

    def finish_step(self, index: int) -> list[n.Statement]:
        step = self.steps[index]
        place = step.place
        # Some of the materials may have gone while the time passed.
        used = build.binary("??", self.allotted(step), self.lists(step, cut=True))
        statements: list[n.Statement] = []
        for position, need in enumerate(step.each("requires")):
            if need["consume"].value:
                share = n.Subscript(self.name(_USED), build.number(position, place), place=place)
                destroy = build.block([n.Destroy(self.name(_EACH), place=need.place)], need.place)
                statements.append(n.For(self.ident(_EACH), share, destroy, place=need.place))
        if statements:
            statements.insert(0, n.Let(self.ident(_USED), used, place=place))
        if len(self.steps) > 1:
            statements.append(
                n.Assign(self.prop("finished_steps"), "+=", build.number(1, place), place=place)
            )
        statements.append(n.Assign(self.prop("progress"), "+=", self.duration(step), place=place))
        if rest := self.steps[index + 1 :]:
            later = [need for after in rest for need in after.each("requires")]
            # What the slot that holds `self` will not take falls instead.
            beside = build.call("place_of", place, build.this(place))
            statements += [self.clear_out(later, "move", beside), self.let_fall(later)]
        return statements

    def let_fall(self, needs: list[Item]) -> n.Statement:
        return self.clear_out(needs, "drop", n.Role("parent", place=self.place))

    def clear_out(self, needs: list[Item], verb: Literal["move", "drop"], into: n.Expr) -> n.Statement:
        """Sends away the materials that meet none of `needs`."""
        place = self.place
        send = build.block([n.Move(verb, self.name(_EACH), into, place=place)], place)
        unneeded = build.negated(build.joined("or", list(map(self.meets, needs)), place)) if needs else None
        return n.For(self.ident(_EACH), self.materials(), send, unneeded, place=place)
