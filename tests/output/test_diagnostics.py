"""Diagnostics as text."""

from click import unstyle

from hoyle.diagnostics import NOWHERE, Diagnostic, Note, Place
from hoyle.output.diagnostics import render_diagnostic


def rendered(line, start, end, **more):
    diagnostic = Diagnostic("code", "message", Place("a.hoyle", 1, start, 1, end), **more)
    return unstyle(render_diagnostic(diagnostic, {"a.hoyle": line})).split("\n")


def test_the_whole_form():
    note = Note("because of this", Place("b.hoyle", 8, 1, 8, 2))
    assert rendered("  modify parent.wamrth += 4", 17, 23, help="did you mean `warmth`?", notes=(note,)) == [
        "error[code]: message",
        "  a.hoyle:1:17",
        "  1 |   modify parent.wamrth += 4",
        "    |                 ^^^^^^ did you mean `warmth`?",
        "  because of this (b.hoyle:8)",
    ]


def test_marks_stand_under_wide_characters_and_tabs():
    assert rendered("\t体.温度 = 1", 4, 6)[2:] == ["  1 |     体.温度 = 1", "    |        ^^^^"]


def test_control_characters_are_written_out():
    assert rendered('"\x1b[2J" x', 8, 9)[2:] == ['  1 | "\\x1b[2J" x', "    |           ^"]


def test_a_long_line_is_cut_around_the_span():
    source, marks = rendered("a" * 5000 + " here " + "b" * 5000, 5002, 5006)[2:]
    assert len(source) < 100
    assert source.index("here") == marks.index("^^^^")


def test_a_span_at_the_end_of_a_line_has_a_mark():
    assert rendered("type", 5, 5)[3] == "    |     ^"


def test_what_has_no_place_keeps_its_help():
    assert (
        unstyle(render_diagnostic(Diagnostic("c", "m", NOWHERE, "try this"), {})) == "error[c]: m\n  try this"
    )
