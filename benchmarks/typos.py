"""Seeds one-token typos into rules, and counts those that `hoyle check` reports on their own line.

    python benchmarks/typos.py PATH… [--count N] [--seed N] [--misses]

A typo is *caught* if its line gets a new error or warning that names the word which was meant.
"""

import argparse
import random
import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hoyle import codex, program
from hoyle.codex.reading.data import WORD, Item
from hoyle.diagnostics import Diagnostic, Place
from hoyle.syntax import nodes, parser
from hoyle.trees import walk

KEYS, WORDS, COINED = "keys", "references and fixed words", "coined names"

# Keys whose entries or values give a name to something new, which any spelling would do for.
_COINING_MAPS = {
    *("object_defs", "traits", "statuses", "skills", "consts", "enums", "records", "fields", "derived"),
    *("actions", "combinations", "interactions", "recipes", "variation_axes", "memory", "mutations"),
    *("property_tags", "axes", "location_types", "generation_scopes"),
}
_COINING_VALUES = {"reason", "no_room_reason", "signal", "announce"}
_PROSE = {"doc", "unit", "icon", "art", "id", "covers", "layer", "anchors"}
_DECLARING = (nodes.Named, nodes.Let, nodes.For, nodes.Query, nodes.Aura, nodes.Parameter, nodes.Measure)
_NAMING = (nodes.Signal, nodes.Passive, nodes.Handler)


class Token(NamedTuple):
    file: str
    line: int
    column: int
    word: str
    kind: str


def coined(modules: Sequence[nodes.Module]) -> tuple[set[tuple[str, int, int]], list[Place]]:
    """Where names are declared, and where texts stand."""
    names: list[nodes.Ident | None] = []
    texts = []
    for module in modules:
        for node in walk(module):
            if isinstance(node, _DECLARING + _NAMING):
                names.append(node.name)
            if isinstance(node, nodes.Require):
                names.append(node.reason)
            elif isinstance(node, nodes.Enum):
                # Symbols are gathered from where they are used, so they count as references.
                names += node.members if " " not in node.name.text else ()
            elif isinstance(node, nodes.Extend):
                names += [member for member in node.body if isinstance(member, nodes.Ident)]
            elif isinstance(node, nodes.Tags) and not module.codex:
                names += node.names
            elif isinstance(node, nodes.Text):
                texts.append(node.place)
    return {name.place[:3] for name in names if name and " " not in name.text}, texts


def yaml_tokens(item: Item, path: tuple[str, ...], lines: list[str]) -> Iterator[Token]:
    if item.is_list:
        for element in item.value:
            yield from yaml_tokens(element, path, lines)
    elif item.is_map:
        for key, value in item.entries():
            is_coined = bool(path) and (path[-1] in _COINING_MAPS or path[-2:-1] == ("records",))
            yield from words_at(value.key, lines, COINED if is_coined else KEYS)
            if key not in _PROSE:
                yield from yaml_tokens(value, (*path, key), lines)
    elif item.is_text or isinstance(item.value, bool):
        yield from words_at(item.place, lines, COINED if _COINING_VALUES & {*path[-2:]} else WORDS)


def words_at(place: Place, lines: list[str], kind: str) -> Iterator[Token]:
    for number in range(place.line, min(place.end_line, len(lines)) + 1):
        line = lines[number - 1]
        start = place.column - 1 if number == place.line else 0
        end = place.end_column - 1 if number == place.end_line else len(line)
        for match in re.compile(rf"#.*|(?<!\w)({WORD.pattern})").finditer(line, start, end):
            if match[1]:
                yield Token(place.file, number, match.start() + 1, match[1], kind)


def tokens_of(loaded: program.Loaded) -> list[Token]:
    declared, texts = coined(loaded.modules)
    tokens: list[Token] = []
    for source in loaded.snapshot.sources:
        if not source.named:
            continue
        if source.file.endswith(".hoyle"):
            words = parser.parse_source("file", source.text, source.file)[1].tokens
            tokens += [
                Token(source.file, w.line, w.column, w.text, WORDS) for w in words if w.text.isidentifier()
            ]
        else:
            tokens += yaml_tokens(codex.read(source.text, source.file)[0].root, (), source.text.split("\n"))
    return sorted(
        {
            token._replace(kind=COINED) if token.kind == WORDS and token[:3] in declared else token
            for token in tokens
            if not any(t.file == token.file and t[1:3] <= token[1:3] < t[3:] for t in texts)
        }
    )


def typo(word: str, chance: random.Random) -> str:
    """One letter inserted, deleted, swapped with the next or replaced."""
    while True:
        at, letter = chance.randrange(len(word)), chance.choice(string.ascii_lowercase)
        before, after = word[:at], word[at + 1 :]
        swapped = before + after[:1] + word[at] + after[1:]
        made = chance.choice([before + letter + word[at:], before + after, swapped, before + letter + after])
        if made != word and made.isidentifier():
            return made


def new_findings(loaded: program.Loaded, token: Token, wrong: str) -> list[Diagnostic]:
    lines = loaded.texts[token.file].split("\n")
    line = lines[token.line - 1]
    lines[token.line - 1] = line[: token.column - 1] + wrong + line[token.column - 1 + len(token.word) :]
    sources = tuple(
        source._replace(text="\n".join(lines)) if source.file == token.file else source
        for source in loaded.snapshot.sources
    )
    seeded = program.build(loaded.snapshot._replace(sources=sources), cache=loaded.cache)
    known = {(d.file, d.line, d.message) for d in loaded.diagnostics}
    return [d for d in seeded.diagnostics if (d.file, d.line, d.message) not in known]


def verdict(findings: list[Diagnostic], token: Token) -> str:
    here = [d for d in findings if (d.file, d.line) == token[:2]]
    if any(d.fix == token.word or re.match(f"did you mean .*`{token.word}`", d.help or "") for d in here):
        return "caught"
    return "no near miss" if here else "other lines" if findings else "silent"


def measure(loaded: program.Loaded, count: int, seed: int, misses: bool = False) -> dict[str, Counter[str]]:
    chance = random.Random(seed)
    tokens = tokens_of(loaded)
    tally: dict[str, Counter[str]] = {kind: Counter() for kind in (KEYS, WORDS, COINED)}
    for token in chance.sample(tokens, min(count, len(tokens))):
        wrong = typo(token.word, chance)
        findings = new_findings(loaded, token, wrong)
        outcome = verdict(findings, token)
        tally[token.kind][outcome] += 1
        if misses and outcome != "caught":
            print(f"{token.file}:{token.line}: {token.word} -> {wrong} ({token.kind}): {outcome}", flush=True)
    return tally


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("paths", nargs="+", help="files, folders or packs, which form one program")
    options.add_argument("--count", type=int, default=400, help="typos to seed, each on its own")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--misses", action="store_true", help="list every typo that was not caught")
    given = options.parse_args()
    try:
        loaded = program.load(given.paths)
    except program.WrongCall as wrong:
        options.error(str(wrong))
    if not loaded.ok:
        options.error("these rules have errors as they stand; `hoyle check` shows them")

    tally = measure(loaded, given.count, given.seed, given.misses)
    rows = {KEYS: tally[KEYS], WORDS: tally[WORDS], "both": tally[KEYS] + tally[WORDS], COINED: tally[COINED]}
    outcomes = ("caught", "no near miss", "other lines", "silent")
    print(f"{'':28}{'typos':>6}{''.join(f'{outcome:>14}' for outcome in outcomes)}{'share':>8}")
    for name, row in rows.items():
        if total := row.total():
            counts = "".join(f"{row[outcome]:14}" for outcome in outcomes)
            print(f"{name:28}{total:6}{counts}{row['caught'] / total:8.1%}")


if __name__ == "__main__":
    main()
