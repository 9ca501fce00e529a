"""Moments as lines."""

from click import unstyle

from hoyle.numbers import MINUTE
from hoyle.timeline.recording import Moment, Shown
from hoyle.timeline.text import chief_shows, render_timeline


def lines(moments, **more):
    return [unstyle(line) for line in render_timeline(moments, **more)]


def test_a_time_and_a_repeat_are_written_once():
    ping = Moment(90 * MINUTE, "signal", "ping", "ping")
    assert lines([Moment(0, "do", "x", "a.x"), ping, ping, ping._replace(text="\x1b[2J")]) == [
        "      0s │ do      a.x",
        "1h 30min │ signal  ping ×2",
        "         │ signal  \\x1b[2J",
    ]


def test_frames_and_tables():
    table = Shown((("猫", "5"), ("horse", "-120")), ("who", "n"))
    assert lines([Moment(0, "show", "", "", shown=(Shown(((" #",),)), table))]) == [
        "0s │ show",
        "   │    #",
        "   │   who       n",
        "   │   猫        5",
        "   │   horse  -120",
    ]


def test_a_long_run_keeps_what_is_rare_and_counts_the_rest():
    moments = [Moment(n * MINUTE, "signal", "ping", f"ping {n}") for n in range(1000)]
    moments[500] = Moment(500 * MINUTE, "gone", "hero", "hero")
    folded = lines(moments)
    assert [line.split("│ ")[-1] for line in folded[:7]] == [
        "signal  ping 0",
        "signal  ping 1",
        "…       498 more lines: ping",
        "gone    hero",
        "…       498 more lines: ping",
        "signal  ping 999",
        "",
    ]
    assert folded[-1].strip() == "996 × signal ping"
    assert len(lines(moments, everything=True)) == 1000


def test_every_moment_is_shown_or_counted_in_its_place():
    topics = [topic for n in range(30) for topic in ["cast", "land"] * (1 + n % 3) + ["end"]]
    at = 0
    for line in lines([Moment(n, "event", topic, f"{topic} {n}") for n, topic in enumerate(topics)]):
        match line.partition("│")[2].split():
            case ["…", count, *_]:
                at += int(count)
            case ["event", _, number]:
                assert int(number) == at
                at += 1
    assert at == len(topics)


def test_a_long_event_is_cut_to_the_width():
    moments = [Moment(0, "event", "hit", "x" * 300)]
    assert len(lines(moments, columns=80)[0]) <= 80
    assert lines(moments, columns=80, everything=True)[0].endswith("x" * 300)


def test_with_too_many_topics_events_go_first():
    moments = [Moment(0, "event", f"e{n}", f"e{n}") for n in range(100)] + [Moment(0, "do", "x", "a.x")]
    assert lines(moments)[:4] == [
        "0s │ …   100 more lines: e0, e1, e2, …",
        "   │ do  a.x",
        "",
        "100 more are left out, which --all shows. The commonest:",
    ]


def test_of_many_frames_a_few_are_chosen_with_the_last_and_every_table():
    frame, table = (Moment(0, "show", "", "", shown=(Shown((("#",),), columns),)) for columns in ((), ("a",)))
    assert all(chief_shows([frame] * 10))
    kept = chief_shows([*[frame] * 30, Moment(0, "do", "x", "a.x"), table])
    assert [at for at, is_kept in enumerate(kept) if is_kept] == [*range(0, 30, 3), 29, 31]
