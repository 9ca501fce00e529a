"""Why a file is not YAML, in the author's words."""

import re
from itertools import accumulate

import yaml

from hoyle import limits
from hoyle.diagnostics import CheckError, Diagnostic, Note, Place, place_at

_LOOK_ALIKES = {
    "\u3000": ("a full-width space", " "),
    "\xa0": ("a no-break space", " "),
    "：": ("a full-width colon", ": "),
    "，": ("a full-width comma", ", "),
    "、": ("a full-width comma", ", "),
    "｛": ("a full-width brace", "{"),
    "｝": ("a full-width brace", "}"),
    "［": ("a full-width bracket", "["),
    "］": ("a full-width bracket", "]"),
    "\u2212": ("a typographic minus sign", "-"),
    **dict.fromkeys("“”„", ("a curly quote", '"')),
    **dict.fromkeys("‘’", ("a curly quote", "'")),
}
LOOK_ALIKE = re.compile(f"[{''.join(_LOOK_ALIKES)}]")
# Quoted text, prose and comments may hold any character.
_CODE = re.compile(rf"""\bdoc: .*|"(?:[^"\\]|\\.)*"|'[^']*'|(?:^|[ \t])#.*|({LOOK_ALIKE.pattern})""")

# YAML 1.1 ends a line at these. YAML 1.2 does not, and nor do most editors.
_HIDDEN_LINE_ENDS = {
    "\x85": "a next-line character",
    "\u2028": "a line separator",
    "\u2029": "a paragraph separator",
}

_THOUSANDS = re.compile(r"(?<!\w)[0-9]++,0[0-9]")
# As `1,5`, `1.200,5` or `1,200.5`, perhaps with a unit or inside an expression.
_ONE_NUMBER = re.compile(
    r"[^,]*?(?<![\w.])(?:[0-9]++(?:\.[0-9]{3})*+,[0-9]++|[0-9]{1,3}(?:,[0-9]{3})++(?:\.[0-9]++)?)(?![0-9.])[^,]*+"
)

_COLON = "a value that holds `: ` needs quotes, and the keys of one map need the same indentation"
_PLAIN_WORDS = (
    ("mapping values are not allowed", "a `:` cannot stand here", _COLON),
    ("expected ':'", "a `:` is missing after this key", "a key is followed by `:` and a space"),
    (
        "',' or '}'",
        "a `{` is not closed, or a `,` is missing",
        "inside `{ }`, text with `[ ] , :` needs quotes",
    ),
    (
        "',' or ']'",
        "a `[` is not closed, or a `,` is missing",
        "inside `[ ]`, text with `{ } , :` needs quotes",
    ),
    (
        "expected key",
        "a key was expected here",
        "check the indentation, and the brackets and quotes before it",
    ),
    ("'-' indicator", "a `-` was expected here", "the elements of one list need the same indentation"),
    ("end of stream", "this quote is not closed", None),
    ("cannot start any token", "a value cannot start with this character", "put it in quotes"),
    (
        "alphabetic or numeric",
        "the name of an anchor or an alias can hold only A to Z, a to z, digits, `_` and `-`",
        "rename it; or if this is text that starts with `&` or `*`, put it in quotes",
    ),
    ("expected node content", "a value is missing here", None),
)


def look_alike(lines: list[str], start: Place, last_line: int) -> Diagnostic | None:
    """The first character in the code of those lines that only looks like YAML's punctuation."""
    for number, line in enumerate(lines[start.line - 1 : last_line], start.line):
        for match in _CODE.finditer(line):
            if match[1]:
                name, plain = _LOOK_ALIKES[match[1]]
                place = Place(start.file, number, match.start() + 1, number, match.end() + 1)
                hint = "type an ordinary space" if plain == " " else f"type `{plain.strip()}`"
                return Diagnostic("character", f"this is {name}", place, hint, fix=plain)
    return None


def refuse_hidden_line_ends(text: str, file: str) -> None:
    """Even one in a comment: what follows it may be meant as a line of its own."""
    if found := re.search(f"[{''.join(_HIDDEN_LINE_ENDS)}]", text):
        code = f"{ord(found[0]):04X}"
        message = f"this is {_HIDDEN_LINE_ENDS[found[0]]} (U+{code}), which may or may not end the line"
        hint = f"type a space or a new line; to keep it, write `\\u{code}` inside double quotes"
        raise CheckError([Diagnostic("character", message, place_at(file, text, *found.span()), hint)])


def split_numbers(runs: list[list[str]], is_spaced: bool) -> list[tuple[int, int]]:
    """The slices of a list that are each one number, which YAML has cut at its commas.

    A run is the texts of elements with only a comma between them. Other commas, if `is_spaced`, have a space.
    """
    starts = accumulate(map(len, runs), initial=0)
    joined = {(at, at + len(run)): ",".join(run) for at, run in zip(starts, runs, strict=False) if run[1:]}
    if is_spaced and all(map(_ONE_NUMBER.fullmatch, joined.values())):
        return list(joined)
    return [span for span, text in joined.items() if _THOUSANDS.search(text)]


def decimal_comma(text: str, place: Place) -> Diagnostic:
    hint = "write a decimal point, and no mark between thousands"
    if text.count(",") == 1 and "." not in text and not re.search(r"[1-9][0-9]*,[0-9]{3}$", text):
        fix = text.replace(",", ".")
        return Diagnostic("decimal-comma", f"`{text}` has a decimal comma", place, f"write `{fix}`", fix=fix)
    return Diagnostic("decimal-comma", f"`{text}` has a decimal comma, or one for thousands", place, hint)


def explain(error: yaml.YAMLError, text: str, file: str) -> Diagnostic:
    lines = text.split("\n")

    def at(line: int, column: int) -> Place:
        if line >= len(lines) or not any(lines[line:]):
            line = len(text.rstrip("\n").split("\n")) - 1
            column = len(lines[line])
        return Place(file, line + 1, column + 1, line + 1, column + 2)

    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        before = text[: found.start()] if found else ""
        place = at(before.count("\n"), len(before.rpartition("\n")[2]))
        code = f" (U+{ord(found[0]):04X})" if found else ""
        return Diagnostic("yaml-syntax", f"YAML does not allow this control character{code}", place)

    place = at(error.problem_mark.line, error.problem_mark.column)
    opened = at(error.context_mark.line, error.context_mark.column) if error.context_mark else place
    line = lines[place.line - 1]
    if "\t" in line[: len(line) - len(line.lstrip(" \t-"))]:
        tab = at(place.line - 1, line.index("\t"))
        return Diagnostic("tab-indentation", "YAML does not allow a tab in indentation", tab, "use spaces")
    if line.startswith("```"):
        return Diagnostic("yaml-syntax", "this is a Markdown code fence", place, "delete the line")
    if alike := look_alike(lines, place._replace(line=max(1, place.line - 1)), place.line):
        return alike
    problem = error.problem or "this is not YAML"
    if "nesting depth" in problem:  # Newer versions of libyaml, reading ahead, meet their own limit first.
        return Diagnostic("limit", f"this passes the limit on nesting, {limits.NESTING} levels", place)
    for words, message, hint in _PLAIN_WORDS:
        if words in problem:
            # The parser notices that something is unfinished only lines later.
            if words in ("expected ':'", "end of stream") or words.startswith("','"):
                notes = (Note("reading stopped here", place),) if opened.line != place.line else ()
                return Diagnostic(
                    "yaml-syntax", message, opened if notes or "stream" in words else place, hint, notes=notes
                )
            return Diagnostic("yaml-syntax", message, place, hint)
    return Diagnostic("yaml-syntax", f"this is not valid YAML: {problem}", place)
