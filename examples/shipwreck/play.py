"""Shipwreck, a small game on the injuries pack. It shows a world and passes on the player's choices."""

import argparse
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import hoyle

HOUR, DAY = 3600, 86_400
REST = 6 * HOUR
GAUGES = ("hydration", "blood", "pain", "pathogen")
FATES = {"thirst": "of thirst", "sepsis": "of blood poisoning", "bled_out": "from loss of blood"}
HELP = "Type a number, `why pain` (or any other gauge), `ahead` to see what waiting would bring, or `quit`."


class Choice(NamedTuple):
    label: str
    act: Callable[[], object]


def words(name: str | None) -> str:
    return (name or "").replace("_", " ")


def clock(seconds: float) -> str:
    days, rest = divmod(int(seconds), DAY)
    return f"day {days + 1}, {rest // HOUR:02}:{rest % HOUR // 60:02}"


class Game:
    def __init__(self, seed: int) -> None:
        self.rules = hoyle.load(Path(__file__).parent)
        self.world = self.rules.world(seed)
        self.you: hoyle.Object = self.world.call("wash_ashore")
        self.bottle = self.you.slot("carried")[0]
        self.ending: str | None = None
        self.world.on("rescued", lambda _: self.end("The mail boat rounds the point. You are saved."))
        self.world.on("died", self.die)
        self.world.on_stage(self.notice)

    def end(self, text: str) -> None:
        self.ending = self.ending or text

    def die(self, death: hoyle.Happening) -> None:
        assert death.fields is not None
        self.end(f"You die {FATES[death.fields['cause']]} on {clock(death.time)}.")

    def notice(self, change: hoyle.Happening) -> None:
        if change.subject and not self.ending:
            whose = "Your" if change.subject == self.you else f"The {words(change.subject.type)}'s"
            print(f"* {whose} {words(change.name)} is now {words(change.new)} ({clock(change.time)}).")

    def show(self) -> None:
        you = self.you
        print(f"\n== {clock(self.world.now)}. The boat comes on {clock(self.rules.consts['boat_comes'])}. ==")
        for name in GAUGES:
            filled = round(20 * you[name] / (you.range(name)[1] or 1))
            print(f"{name:>10} [{'#' * filled:.<20}] {words(you.stage(name))}".rstrip())
        for wound in you.slot("injuries"):
            notes = [wound.stage("severity"), *(f"under a {each.type}" for each in wound.slot("treatment"))]
            if "infection" in wound:
                notes.append(f"{wound.stage('infection')} (infection {wound['infection']:.0f})")
            print(f"{words(wound.type):>10}: {', '.join(map(words, notes))}")
        spare = "".join(f", a {thing.type}" for thing in you.slot("carried") if thing != self.bottle)
        print(f"  You have {self.bottle['fill']:.0f} mL of water{spare}.\n")

    def choices(self) -> Iterator[Choice | str]:
        """What can be done; and, as a text, each thing that the rules would refuse."""
        you, bottle = self.you, self.bottle
        yield Choice(f"Rest for {REST // HOUR} hours", partial(self.world.advance, REST))
        for thing in self.world.objects():
            for option in self.world.interactions(thing, bottle, you):
                if thing.is_a("wound"):
                    label = f"{option.name.capitalize()} the {words(thing.type)}"
                else:
                    label = option.name.capitalize() if thing == you else option.doc or option.name
                tool = bottle if option.needs_instrument else None
                if option.refusal:
                    yield f"{label}: {words(option.reason)}"
                else:
                    yield Choice(label, partial(self.world.do, thing, option.name, tool, you))
        treatments = {thing.type: thing for thing in you.slot("carried") if thing.is_a("treatment")}
        for wound in you.slot("injuries"):
            for name, treatment in treatments.items() if not wound.slot("treatment") else ():
                label = f"Put a {name} on the {words(wound.type)}"
                yield Choice(label, partial(self.world.put, treatment, wound))

    def look_ahead(self) -> None:
        twin = self.world.fork()
        later = twin.object(self.you)
        twin.advance(DAY)
        if later.gone:
            print("If you do nothing, you will be dead within a day.")
        else:
            stages = (f"{name} {words(later.stage(name))}" for name in GAUGES if later.stage(name))
            print(f"If you do nothing for a day: {', '.join(stages)}.")

    def turn(self) -> None:
        self.show()
        options = list(self.choices())
        menu = {str(n): c for n, c in enumerate((c for c in options if isinstance(c, Choice)), 1)}
        print(*(f"  {number}. {choice.label}" for number, choice in menu.items()), sep="\n")
        print(*(f"     ({text})\n" for text in options if isinstance(text, str)), sep="", end="")
        while (answer := input("> ").strip().lower()) != "quit":
            # A choice may also be named by the first words of its label.
            named = [choice for choice in menu.values() if answer and choice.label.lower().startswith(answer)]
            if choice := menu.get(answer) or next(iter(named), None):
                return self.take(choice)
            if answer == "ahead":
                self.look_ahead()
            elif answer.startswith("why "):
                try:
                    print(self.world.why(self.you, answer[4:].strip()))
                except hoyle.UnknownName as unknown:
                    print(unknown)
            else:
                print(HELP)
        return self.end("You give up.")

    def take(self, choice: Choice) -> None:
        before = self.you.contents
        try:
            choice.act()
        except hoyle.Refused as refusal:
            if not self.ending:
                print(f"* That came to nothing: {words(refusal.reason)}.")
        for thing in self.you.contents:
            if thing not in before:
                print(f"* You {'get' if thing.is_a('wound') else 'now have'} a {words(thing.type)}.")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Stay alive until the boat comes.")
    parser.add_argument("--seed", type=int, default=random.randrange(2**32), help="to play one game again")
    game = Game(parser.parse_args(arguments).seed)
    print(f"You crawl up the beach, gored by a broken spar.\n{HELP}")
    try:
        while not game.ending:
            game.turn()
    except (EOFError, KeyboardInterrupt):
        game.end("You give up.")
    print(f"\n{game.ending}")


if __name__ == "__main__":
    main()
