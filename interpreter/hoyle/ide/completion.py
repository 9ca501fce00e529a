"""Completion: puts a made-up name at the cursor, finishes the line around it, and checks the program."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from hoyle.diagnostics import Place
from hoyle.ide.offers import PROBE, Offer, site_in, trail_to_probe, words
from hoyle.ide.view import Draft, Point, is_in_name
from hoyle.ide.workspace import Workspace
from hoyle.ide.yaml_completion import yaml_offers
from hoyle.program.files import is_yaml
from hoyle.syntax import nodes
from hoyle.syntax.scanner import scan
from hoyle.syntax.tokens import GiveUp, TokenStream
from hoyle.syntax.unfinished import ending_of, keywords_after


class Completions(NamedTuple):
    """The best first. Each takes the place of `place`, the start of a word that has been typed."""

    place: Place
    offers: list[Offer]


def complete(workspace: Workspace, point: Point) -> Completions:
    lines = workspace.text(point.path).split("\n")
    line = "".join(lines[point.line - 1 : point.line])
    head, tail = line[: point.column - 1], line[point.column - 1 :]
    typed = len(list(takewhile(is_in_name, reversed(head))))
    start = len(head) - typed
    place = Place(str(point.path), point.line, start + 1, point.line, len(head) + 1)
    if head[start : start + 1].isdecimal():
        return Completions(place, [])
    before = "\n".join([*lines[: point.line - 1], head[:start]])
    rest = tail[len(list(takewhile(is_in_name, tail))) :]
    below = "".join(f"\n{line}" for line in lines[point.line :])
    offers: list[Offer] = []
    if draft := workspace.draft(point.path):
        if is_yaml(point.path):
            offers = yaml_offers(draft, before, rest, below)
        elif _is_code(head[:start]):
            offers = _text_offers(draft, before, rest, below)
    first = {(offer.name, offer.suffix): offer for offer in reversed(offers) if offer.name != PROBE}
    order = dict.fromkeys((offer.name, offer.suffix) for offer in offers)
    return Completions(place, [first[key] for key in order if key in first])


def _tokens(line: str) -> list[str]:
    source = TokenStream("")
    try:
        scan(source, line)
    except GiveUp:
        return []
    return [token.text for token in source.tokens if token.text != "\n"]


def _is_code(head: str) -> bool:
    """Whether what follows is outside any comment or text."""
    return _tokens(f"{head} {PROBE}")[-1:] == [PROBE]


def _text_offers(draft: Draft, before: str, rest: str, below: str) -> list[Offer]:
    for line in _finished(before + PROBE, rest):
        text = before + PROBE + line + below
        tree = draft.parsed(text)
        if isinstance(tree, nodes.Module) and trail_to_probe(tree):
            site = site_in(draft, text)
            return site.with_keywords(before) if site else []
    return words(keywords_after(before))


def _finished(before: str, rest: str) -> Iterator[str]:
    """Ways to go on after the probe: as the author does, with an end to that, or with an end in its place."""
    yield rest
    signs = _tokens(rest)
    braces = signs.count("{") - signs.count("}")
    code = " ".join(list(takewhile(lambda sign: sign not in ("{", "}", ";"), signs)))
    for kept in dict.fromkeys((code, "")):
        ending = ending_of(f"{before} {kept}")
        unpaired = braces - ending.count("{")
        yield " ".join(["", kept, *ending, *"{" * unpaired, *"}" * -unpaired])
