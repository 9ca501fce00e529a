"""Generated histories of play with a bundled pack."""

from tests.oracle.generator.dice import Dice, braced, filled_in, text_of

# For each pack: what `cast` holds, the words to choose from, how a history opens, and its weighted steps.
INJURIES = (
    ["prop ann: body = none", "prop bob: body = none"],
    {
        "host": ("person", "castaway", "castaway", "animal"),
        "body": ("cast.ann", "cast.ann", "cast.bob"),
        "hurt": ("bite", "laceration", "snare_cut", "gore", "puncture", "bruise", "sprain", "fracture"),
        "wound": ("choose(instances(wound))",),
        "open": ("choose(instances(open_wound))",),
        "treatment": ("bandage", "splint", "tourniquet"),
        "water": ("fresh_water", "fresh_water(fill: 100)", "boiled_water", "sea_water"),
        "span": ("10min", "15min", "40min", "1h", "3h"),
        "share": ("1%", "10%", "50%", "95%"),
    },
    ["cast.ann = spawn {host}", "cast.bob = spawn {host}", "spawn {hurt} into cast.ann"],
    (
        (5, "wait {span}"),
        (2, "spawn {hurt} into {body}"),
        (2, "cast.why = try put (spawn {treatment}) into {wound}.treatment"),
        (1, "cast.why = try do {open}.wash with spawn {water}"),
        (1, "destroy choose(instances(treatment))"),
        (1, "{wound}.severity *= {share}"),
        (2, "{open}.infection = worst_infection * {share}"),
        (1, "{body}.pathogen = most_pathogen * {share}"),
        (1, "{body}.hydration *= {share}"),
    ),
)
MASTERY = (
    ["prop ann: player = none", "prop foe: monster = none"],
    {
        "kind": ("heavy_strike", "frostbolt"),
        "any": ("choose(cast.ann.techniques)",),
        "element": ("fire", "water", "earth", "wind", "dark", "light"),
        "span": ("500ms", "1s", "2s", "3s"),
        "truth": ("true", "false"),
        "share": ("20%", "90%"),
    },
    [
        "cast.ann = spawn player(moving: {truth})",
        "cast.foe = spawn monster(max_health: 2000)",
        "spawn heavy_strike(native_elements: [{element}]) into cast.ann",
        "spawn {kind} into cast.ann",
        "cast.ann.begin_fight([cast.foe, spawn monster])",
    ],
    (
        (4, "wait {span}"),
        (6, "cast.why = try {any}.cast(cast.foe)"),
        (2, "cast.ann.end_fight(); cast.ann.begin_fight(instances(monster))"),
        (2, "cast.why = try do {any}.set_gem with spawn gem(element: {element}) into cast.ann"),
        (2, "cast.why = try do {any}.link with {any}"),
        (1, "cast.why = try {any}.fuse(extra_socket)"),
        (0.3, "cast.why = try do {any}.dissolve"),
        (1, "cast.ann.moving = {truth}"),
        (1, "cast.ann.health = cast.ann.max_health * {share}"),
    ),
)
# So that a short history sees habits, melting and bonds.
HASTE = """\
consts:
  habit_uses: {value: 2, override: true}
  melting_uses: {value: 2, override: true}
  bonding_fights: {value: 1, override: true}
"""
PACKS = {"injuries": ({}, *INJURIES), "mastery": ({"haste.yaml": HASTE}, *MASTERY)}


class Play(Dice):
    def files(self):
        pack = self.one(*PACKS)
        more, held, words, opening, steps = PACKS[pack]

        def filled(line):
            return filled_in(line, lambda name: self.one(*words[name]))

        choices = [(weight, lambda line=line: [filled(line)]) for weight, line in steps]
        history = ["spawn cast", *map(filled, opening), *self.some(15, 25, lambda: self.weighted(*choices))]
        cast = braced("singleton type cast", [*held, "prop why: reason = none", "slot store"])
        lines = [f"use {pack}", *cast, *braced('scenario "history"', history)]
        return {"history.hoyle": text_of(lines)} | more
