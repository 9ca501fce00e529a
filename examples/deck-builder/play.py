"""A deck-builder in the terminal. It knows no card: it shows each question, and passes on the answer."""

import argparse
import random
from contextlib import suppress
from pathlib import Path
from typing import Any

import hoyle

DECISIONS = ("next_card", "discard", "recover", "new_card", "new_relic")
HELP = "Type a number, `hint` for what the bot would do, or `quit`."


def words(name: str) -> str:
    return name.replace("_", " ")


class Game:
    def __init__(self, seed: int) -> None:
        self.rules = hoyle.load(Path(__file__).parent)
        self.world = self.rules.world(seed)
        self.you: hoyle.Object = self.world.call("set_sail")
        for name in DECISIONS:
            self.world.take_over(name)
        self.world.on("blow", self.tell_blow)
        self.world.on("victory", lambda _: print("\n* The foe is beaten."))

    def name(self, fighter: hoyle.Object) -> str:
        return "you" if fighter == self.you else f"the {fighter.type}"

    def tell_blow(self, blow: hoyle.Happening) -> None:
        assert blow.fields is not None
        by, at = blow.fields["by"], blow.fields["at"]
        verb = "hit" if by == self.you else "hits"
        print(f"* {self.name(by).capitalize()} {verb} {self.name(at)} for {int(blow.fields['amount'])}.")

    def show(self, fighter: hoyle.Object) -> None:
        bar = "#" * -int(-20 * fighter["health"] // fighter["vigour"])
        notes = [f"{name} {fighter[name]:g}" for name in ("guard", "might") if fighter[name]]
        for status in fighter.statuses:
            turns = status.get("turns_left") if status["stacks"] == 1 else None
            notes.append(f"{status.type} {turns or status['stacks']:g}")
        print(f"{self.name(fighter):>12} [{bar:.<20}] {fighter['health']:>2g}  {', '.join(notes)}".rstrip())

    def show_table(self) -> None:
        you, foe = self.you, self.you["foe"]
        if foe:
            intent = foe.slot("intents")[0].type
            self.show(foe)
            print(f"{'':>12} Next, {words(intent)}: {self.rules.doc(intent)}")
        self.show(you)
        if foe:
            piles = (f"{name} {len(you.slot(name))}" for name in ("hand", "deck", "discards"))
            relics = (words(relic.type) for relic in you.slot("relics"))
            print(f"{'':>12} energy {you['energy']:g}, {', '.join([*piles, *relics])}")

    def label(self, option: hoyle.Object | str | None) -> str:
        if option is None:
            return "end the turn" if self.you["foe"] else "pass"
        kind = option if isinstance(option, str) else option.type
        cost = self.world.call("cost_of", kind) if kind in self.rules.types("card") else None
        return f"{words(kind):<15}{'' if cost is None else f'({cost:g})'} {self.rules.doc(kind)}"

    def choose(self, question: hoyle.Question) -> Any:
        print()
        self.show_table()
        print(question.doc)
        menu = {str(number): option for number, option in enumerate(question.options, 1)}
        print(*(f"{number:>4}. {self.label(option)}" for number, option in menu.items()), sep="\n")
        while (typed := input("> ").strip()) not in menu:
            if typed == "quit":
                raise EOFError
            if typed == "hint":  # While a question is open, the bot answers a call of its decision.
                liked = self.world.call(question.name, **question.fields)
                print(f"The bot would choose {question.options.index(liked) + 1}.")
            else:
                print(HELP)
        return menu[typed]

    def play(self) -> str:
        while self.world.question or self.you["fate"] == "sailing":
            with suppress(hoyle.Question):  # It stays in `world.question`.
                if question := self.world.question:
                    self.world.answer(self.choose(question))
                else:
                    self.world.call("go_on", self.you)
        return (
            "You sight the harbour lights. You win." if self.you["fate"] == "home" else "You sink. You lose."
        )


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Beat three foes, and sail home.")
    parser.add_argument("--seed", type=int, default=random.randrange(2**32), help="to play one game again")
    game = Game(parser.parse_args(arguments).seed)
    print(f"Three foes lie between you and home.\n{HELP}")
    try:
        print(f"\n{game.play()}")
    except (EOFError, KeyboardInterrupt):
        print("\nYou turn back.")


if __name__ == "__main__":
    main()
