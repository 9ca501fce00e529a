"""Finds the timers, `when`s and `once` handlers of a save among those of rules that may have been edited.

All here is plain data. A block has a *key*, such as `hero/action quest/after 2`, and *words*, such as
`after 10s { gold += 50 }`. Its *home* is its key without the counts. A count is a position, and says nothing
of which block is which: it only pairs twins, which do the same whichever is chosen.

A wrong match runs code that nobody set going, or pays twice, and a missing one only refuses a save. So:

- Under unedited rules each block is itself.
- No two old blocks become one new block. That is why a save lists the blocks that it holds no state for:
  each claims its own successor, which then cannot pass for the edit of a deleted neighbour. Those in other
  homes are listed by a digest alone. If one of them was edited, no outsider is matched into its home.
- Evidence is used from the strongest down: the same words in the same home; a name that the author gave
  it; the same words elsewhere; the shape. Words are compared as they are, and then through `renamed`.
- Of twins, fewer than there were are all in doubt, since nothing says which was deleted.
- By shape, two blocks must be of one sort, do some of the same things, and share most of their words. Each
  must also be the other's nearest by a clear margin. Anything less is doubt, and the block is gone.

Matching by words is linear. Matching by shape compares pairs, of edited blocks only, up to a limit on work.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from hoyle import limits

TYPED = "typed at "  # Begins the key of a timer from the prompt, which nobody can edit or move.
UNKNOWN = "#"  # In place of words that are lost; with a digest after it, of words that were left out.

# The distance between two shapes is so much for each word changed, 1 for each added or removed up to a most,
# and so much for another home.
_CHANGED, _RESIZED, _MOVED = 4, 3, 8
_MARGIN = 3

_COUNT = re.compile(r"(?: [0-9]+)+(?=/|$)")
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"?|[0-9][\w.]*(?: [0-9][\w.]*)*|\w+|[-+*=!<>?]+|\S')
_WRITES = ("=", "+=", "-=", "*=")
_FRAMES = ("if", "else", "for", "repeat", "pick", "let", "var", "after", "every", "require", "return")
_GLUE = ("and", "or", "not", "is", "has", "in", "none", "self", "parent", "true", "false", "count")

Pairs = dict[str, str]


def digest(words: str) -> str:
    from hashlib import blake2b

    if words.startswith(UNKNOWN):
        return words
    return UNKNOWN + blake2b(words.encode("utf-8", "replace"), digest_size=6).hexdigest()


def home_of(key: str) -> str:
    return TYPED if key.startswith(TYPED) else _COUNT.sub("", key)


def describe(key: str, words: str) -> str:
    """As its author would know it: `after 10s { gold += 50 }` in `action quest` of `hero`."""
    *around, own = home_of(key).split("/")
    if words.startswith(UNKNOWN):
        words = f"{own} …"
    around = [f"`{part}`" for part in reversed(around) if part != own]
    where = ", typed at the prompt" if own == TYPED else f" in {' of '.join(around)}" * bool(around)
    return f"`{words if len(words) <= 80 else words[:79] + '…'}`{where}"


class _Shape(NamedTuple):
    """`sort` is `after`, `every`, `when` or `once on` an event. `deeds` are such as `gold +=` and
    `signal won`, `watched` the names in a `when`'s test, and `terms` each word with the one before it.
    """

    sort: tuple[str, ...]
    deeds: frozenset[tuple[str, ...]]
    watched: frozenset[str]
    terms: frozenset[tuple[str, str, int]]


def _shape(tokens: tuple[str, ...]) -> _Shape:
    lines: list[list[str]] = [[]]
    calls = set()  # The deed of a call is what it calls, whatever its arguments.
    for token in tokens:
        if token in "{};":
            lines.append([])
        elif token == "(" and len(lines[-1]) == 1:
            calls.add(len(lines) - 1)
        elif token not in "()[],.:":
            lines[-1].append(token)
    head, deeds, terms = lines[0], set(), Counter[tuple[str, str]]()
    for number, line in enumerate(lines):
        terms.update(zip(["", *("0" if word[0].isdigit() else word for word in line)], line, strict=False))
        if number and line and line[0] not in _FRAMES and "=>" not in line:
            end = next((i + 1 for i, word in enumerate(line) if word in _WRITES), 1 if number in calls else 2)
            deeds.add(tuple(word for word in line[:end][-2:] if not word[0].isdigit()))
    test = head[1:] if head[:1] == ["when"] else []
    return _Shape(
        tuple(head[: 3 if "once" in head[:1] else 1]),
        frozenset(deeds),
        frozenset(word for word in test if word.isidentifier() and word not in _GLUE),
        frozenset((*term, i) for term, count in terms.items() for i in range(count)),
    )


def _overlap(old: frozenset[Hashable], new: frozenset[Hashable]) -> bool:
    """Whether they share half of the smaller, or are both empty."""
    return old == new or 2 * len(old & new) >= max(1, min(len(old), len(new)))


def _distance(old: _Shape, new: _Shape) -> int | None:
    """None if the one is no edit of the other."""
    if old.sort != new.sort or not (_overlap(old.deeds, new.deeds) and _overlap(old.watched, new.watched)):
        return None
    shared = len(old.terms & new.terms)
    changed, most = sorted((len(old.terms) - shared, len(new.terms) - shared))
    if changed and changed + most > 2 * shared:
        return None
    return _CHANGED * changed + min(most - changed, _RESIZED)


def _clearly_nearest(rivals: list[tuple[int, str]]) -> str | None:
    first, *rest = sorted(rivals)
    return first[1] if not rest or rest[0][0] - first[0] >= _MARGIN else None


class _Block:
    def __init__(self, key: str, words: str, aliases: Mapping[str, str]) -> None:
        self.key, self.words, self.aliases = key, words, aliases
        self.home = re.sub(r"\w+", lambda name: aliases.get(name[0], name[0]), home_of(key))
        self.digest = digest(words)
        self.has_words = not words.startswith(UNKNOWN)
        self.is_named = not key[-1:].isdigit() and not key.startswith(TYPED)

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        words = _TOKEN.findall(self.words) if self.has_words else [self.words]
        return tuple(self.aliases.get(word, word) for word in words)

    @cached_property
    def shape(self) -> _Shape:
        return _shape(self.tokens)


def _aliases(renames: Iterable[tuple[str, str]]) -> dict[str, str]:
    """One name for all that `renamed` lines join. Words do not say whose prop they name, so both sides are
    read through this.
    """
    groups: dict[str, list[str]] = {}
    for names in renames:
        small, large = sorted((groups.setdefault(name, [name]) for name in names), key=len)
        if small is not large:
            large += small
            groups |= dict.fromkeys(small, large)
    return {name: group[0] for name, group in groups.items()}


def _grouped(blocks: Iterable[_Block], by: Callable[[_Block], Hashable]) -> dict[Hashable, list[_Block]]:
    groups = defaultdict(list)
    for block in blocks:
        groups[by(block)].append(block)
    return groups


class _Pool:
    """The old and new blocks that are not yet paired, by key, and the pairs of those that are."""

    def __init__(self, old: Iterable[_Block], new: Iterable[_Block]) -> None:
        self.old, self.new = ({block.key: block for block in side} for side in (old, new))
        self.pairs: Pairs = {}

    def pair(self, old: str, new: str) -> None:
        self.pairs[old] = new
        del self.old[old], self.new[new]

    def pair_equals(self, by: Callable[[_Block], Hashable], among: Iterable[_Block] | None = None) -> None:
        groups = _grouped(self.new.values() if among is None else among, by)
        for mark, twins in _grouped(self.old.values(), by).items():
            old, new = {block.key for block in twins}, {block.key for block in groups.get(mark, ())}
            if len(old) <= len(new):
                both = list(old & new)
                for keys in zip(both + sorted(old - new), both + sorted(new - old), strict=False):
                    self.pair(*keys)


class Matcher:
    """`old` and `new` take keys to words. `stayed` pairs the keys of the blocks that neither moved nor
    changed, and `match` pairs others.
    """

    def __init__(self, old: Mapping[str, str], new: Mapping[str, str], renames: Iterable[tuple[str, str]]):
        aliases = _aliases(renames)
        self._old, self._new = ({k: _Block(k, w, aliases) for k, w in side.items()} for side in (old, new))
        self._work = limits.BLOCK_MATCHING
        self._known: dict[tuple[frozenset[str], frozenset[str]], Pairs] = {}
        pool = _Pool(self._old.values(), self._new.values())
        pool.pair_equals(lambda b: (home_of(b.key), b.digest))
        pool.pair_equals(lambda b: (b.home, b.is_named or b.tokens))
        self.stayed = pool.pairs
        self.lost = frozenset(key for key in pool.old if not key.startswith(TYPED))
        self.gained = frozenset(key for key in pool.new if not key.startswith(TYPED))

    def match(self, old: Collection[str], new: Collection[str]) -> Pairs:
        """Among the keys that one object could have had, and can have now."""
        keys = frozenset(old), frozenset(new)
        if keys not in self._known:
            pool = _Pool(map(self._old.__getitem__, old), map(self._new.__getitem__, new))
            for words in (lambda b: b.digest, lambda b: b.tokens):
                # Where a block was also lost, the same words may be chance: a table of rewards, shifted.
                edited = {block.home for block in pool.old.values()}
                pool.pair_equals(words, [block for block in pool.new.values() if block.home not in edited])
            unsure = {block.home for block in pool.old.values() if not block.has_words}
            pool.old = {key: block for key, block in pool.old.items() if block.has_words}
            if _cost(pool.old.values(), pool.new.values()) > self._work // 100:  # Too many: homes first.
                homes = _grouped(pool.new.values(), lambda b: b.home)
                for home, blocks in _grouped(pool.old.values(), lambda b: b.home).items():
                    self._pair_shapes(pool, blocks, homes.get(home, []), unsure)
            self._pair_shapes(pool, list(pool.old.values()), list(pool.new.values()), unsure)
            self._known[keys] = pool.pairs
        return self._known[keys]

    def _pair_shapes(self, pool: _Pool, old: list[_Block], new: list[_Block], unsure: set[str]) -> None:
        if not self._afford(_cost(old, new)):
            return
        near = [
            (distance + _MOVED * (a.home != b.home), a.key, b.key)
            for a in old
            for b in new
            if (a.home == b.home or b.home not in unsure)
            and (distance := _distance(a.shape, b.shape)) is not None
        ]
        while near and self._afford(len(near)):
            rows, columns = defaultdict(list), defaultdict(list)
            for distance, was, now in near:
                rows[was].append((distance, now))
                columns[now].append((distance, was))
            chosen = {now: _clearly_nearest(rivals) for now, rivals in columns.items()}
            sure = [(was, now) for now, was in chosen.items() if was and _clearly_nearest(rows[was]) == now]
            for keys in sure:
                pool.pair(*keys)
            near = [each for each in near if sure and each[1] in pool.old and each[2] in pool.new]

    def _afford(self, work: int) -> bool:
        enough = work <= self._work
        self._work -= work * enough
        return enough


def _cost(old: Collection[_Block], new: Collection[_Block]) -> int:
    return len(new) * sum(len(block.tokens) for block in old)
