"""Gives careless and runaway mods to the real command, under a cap on memory and on processor time.

python benchmarks/runaways.py [PART_OF_A_NAME ...]
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

MEMORY = 1 << 30
SECONDS = 20
HUGE = "1_000_000_000_000"
MANY = "1_000_000"  # Few enough turns that the loop is not refused before it starts.


def scene(statements: str, declarations: str = "") -> dict[str, str]:
    return {"mod.hoyle": f'{declarations}\nscenario "s" {{\n{statements}\n}}\n'}


def lines(pattern: str, count: int, gap: str = "\n") -> str:
    """The pattern `count` times, with `$` counting from 1 and `@` from 0."""
    return gap.join(pattern.replace("$", str(n + 1)).replace("@", str(n)) for n in range(count))


def shared(name: str) -> str:
    """A list of 2**40 numbers, in 40 lines."""
    return f"let {name}0 = [1]\n" + lines(f"let {name}$ = [{name}@, {name}@]", 40) + "\n"


NODE = "record node(kids: [node])"
GROWN = "var a = node([]); var b = node([])\nrepeat {} {{ a = node({}); b = node({}) }}\n"
WIDE, DEEP = GROWN.format(60, "[a, a]", "[b, b]"), GROWN.format(300_000, "[a]", "[b]")
LONG = "let xs = 1..900_000\n"
ROW = 'var row = "."\nrepeat 8 { row = row + row }\nlet plan = [row for i in 1..256]\n'
ALIASES = "object_defs:\n  a0: &a0 [x, x]\n" + lines("  a$: &a$ [*a@, *a@]", 40)
MERGES = "object_defs:\n  a0: &a0 {x: 1}\n" + lines("  a$: &a$ {<<: [*a@, *a@]}", 40)

MODS: dict[str, dict[str, str]] = {
    "spawn in a loop": scene(f"repeat {HUGE} {{ spawn t }}", "type t {}"),
    "spawn on spawn": scene("spawn t", "type t { on spawn { spawn t; spawn t } }"),
    "spawn on a timer": scene("spawn t; wait 1d", "type t { every 1s { spawn t } }"),
    "spawn one a tick": scene(
        "spawn t; wait 30d", "type t { prop n = 0; on tick { n += 1 } }\non tick { spawn t }"
    ),
    "spawn in a first value": scene("spawn t", "type t { prop a: t = spawn t; prop b: t = spawn t }"),
    "spawn on destroy": scene(
        "destroy spawn t", "type t { on destroy { destroy spawn t; destroy spawn t } }"
    ),
    "spawn from a when": scene("spawn t", "type t { when true { spawn t; spawn t } }"),
    "spawn inside itself": scene(
        "spawn t; wait 1d", "type t { slot s; on spawn { after 1s { spawn t into self } } }"
    ),
    "spawn wide objects": scene(
        f"repeat {MANY} {{ spawn t }}", "type t {\n" + lines("prop p$ = random(0, 1)", 300) + "\n}"
    ),
    "statuses without end": scene(
        f"let a = spawn t\nrepeat {MANY} {{ apply s to a }}",
        f"type t {{ prop p = 0 }}\nstatus s {{ stacking independent {HUGE}; modify parent.p += 1 }}",
    ),
    "statuses strongest": scene(
        f"let a = spawn t\nrepeat {MANY} {{ apply s(p: random(0, 1)) to a }}",
        "type t {}\nstatus s { prop p = 0; stacking strongest p }",
    ),
    "stack huge": scene(
        f"let a = spawn t\napply s to a\nfor x in a.statuses {{ x.stacks = {HUGE} }}\nshow a.p",
        f"type t {{ prop p = 1 }}\nstatus s {{ stacking stack {HUGE}; modify parent.p *= 1.000000001 }}",
    ),
    "repeat huge": scene(f"repeat {HUGE} {{ repeat {HUGE} {{ }} }}"),
    "repeat a heavy action": scene(f"repeat {MANY} {{ f() }}", "action f() { repeat 1_000_000 { } }"),
    "heavy on every tick": scene("wait 1d", "on tick { repeat 1_000_000 { } }"),
    "every tiny": scene("spawn t; wait 1d", "clock 1h\ntype t { every 0.001ms { } }"),
    "every small": scene("spawn t; wait 1000d", "clock 1min\ntype t { every 1ms { } }"),
    "timers multiply": scene("f(); wait 1d", "action f() { after 1s { f(); f() } }"),
    "timers at once": scene("f(); wait 1000d", "action f() { after 0s { f() } }"),
    "range end carries": scene(
        f"let a = spawn t\na.m = {HUGE}", "type t { prop m = 0 in 0..1 { on max { m -= 1 } } }"
    ),
    "events fan out": scene("emit e()", "event e()\non e { emit e(); emit e() }"),
    "formula fans out": scene(
        "show f(100)", "formula f(n: number) -> number = 0 if n < 1 else f(n - 1) + f(n - 1)"
    ),
    "formula without end": scene("show f(1)", "formula f(n: number) -> number = f(n) + 1"),
    "number squared": scene("var n = 2\nrepeat 100 { n = n * n }"),
    "number raised": scene(f"show pow(1.000000001, {HUGE}), pow({HUGE}, {HUGE})"),
    "number of digits": scene("show " + "9" * 1_000_000),
    "list doubled": scene("var xs = [1]\nrepeat 100 { xs = xs + xs }"),
    "list grown": scene(f"var xs = [1]\nrepeat {MANY} {{ xs = xs + [1] }}"),
    "list searched": scene(LONG + f"repeat {MANY} {{ let b = 0 in xs }}"),
    "list summed": scene(LONG + f"repeat {MANY} {{ let b = sum(xs) }}"),
    "list compared": scene(LONG + f"let ys = 1..900_000\nrepeat {MANY} {{ let b = xs == ys }}"),
    "list hoarded": scene(
        LONG + "repeat 100_000 { spawn t(p: xs + [1]) }", "type t { prop p: [number] = [] }"
    ),
    "list hoarded by ticks": scene(
        "wait 1d", "type t { prop p: [number] = [] }\non tick { spawn t(p: [x + 1 for x in 1..200_000]) }"
    ),
    "list hoarded by timers": scene("wait 1d", "on tick { let xs = 1..900_000; after 9d { show xs } }"),
    "list of lists": scene("let xs = [1..900_000 for i in 1..900_000]"),
    "list allotted": scene("let xs = 1..50_000\nshow allot([xs, xs], [40_000, 40_000])"),
    "map grown": scene(f"var m = [0: 0]\nvar n = 0\nrepeat {MANY} {{ n += 1; m = m + [n: 1] }}"),
    "text doubled": scene('var s = "x"\nrepeat 100 { s = s + s }'),
    "text shown often": scene(
        f'var s = "x"\nrepeat 19 {{ s = s + s }}\nrepeat {MANY} {{ let u = text([s]) }}'
    ),
    "shared parts compared": scene(shared("a") + shared("b") + "expect a40 == b40"),
    "shared parts hashed": scene(shared("a") + "let m = [a40: 1]"),
    "shared parts shown": scene(shared("a") + "expect text(a40) == text(1)"),
    "shared map types": scene("let a0 = [1]\n" + lines("let a$ = [a@: a@]", 40) + "\nexpect a40 == a40"),
    "shared records compared": scene(WIDE + "expect a == b", NODE),
    "shared records stored": scene(
        WIDE + "let o = spawn t(p: a)\no.p = b", NODE + "\ntype t { prop p: node = none }"
    ),
    "deep records compared": scene(DEEP + "expect a == b", NODE),
    "deep records hashed": scene(DEEP + "let m = [a: 1]", NODE),
    "const shared parts": scene(
        "expect same", (shared("a") + shared("b")).replace("let", "const") + "const same = a40 == b40"
    ),
    "const doubled": scene("show c60", 'const c0 = "x"\n' + lines("const c$ = c@ + c@", 60)),
    "const chain": scene(
        "show c20000", "const c0 = 1\n" + "\n".join(reversed(lines("const c$ = c@ + 1", 20_000).split("\n")))
    ),
    "derived chain": scene(
        "let a = spawn t\nshow a.d5000",
        "type t {\nprop d0 = 1\n" + lines("derived d$ = d@ + 1", 5_000) + "\n}",
    ),
    "trait chain": scene(
        "spawn t", "trait t0 {}\ntype t: t5000 {}\n" + lines("trait t$: t@ { prop p$ = 0 }", 5_000)
    ),
    "trait diamonds": scene(
        "spawn t",
        "trait a0 {}\ntrait b0 {}\ntype t: a40 {}\n" + lines("trait a$: a@, b@ {}\ntrait b$: a@, b@ {}", 40),
    ),
    "aura over all": scene(
        "repeat 20_000 { spawn t }", "type t { prop p = 0; for u in instances(t) { modify u.p += 1 } }"
    ),
    "aura nested": scene(
        "spawn t", "type t { prop p = 0; for a in 1..100_000 { for b in 1..100_000 { modify p += 1 } } }"
    ),
    "query over all": scene("repeat 100_000 { spawn t }", "type t { when count(instances(t)) < 0 { } }"),
    "cells huge": scene("let a = spawn t\nspawn u into a", f"type u {{}}\ntype t {{ slot s cells {HUGE} }}"),
    "cells filled": scene(
        f"let a = spawn t\nrepeat {MANY} {{ spawn u into a }}",
        f"type u {{}}\ntype t {{ slot s cells {HUGE} of 1 }}",
    ),
    "holds filled": scene(
        f"let a = spawn t\nrepeat {MANY} {{ spawn u into a }}",
        f"type u {{ prop w = 1 }}\ntype t {{ slot s holds {HUGE} capacity {HUGE} of w }}",
    ),
    "keeps huge": scene(
        f"let a = spawn t\nrepeat {MANY} {{ remember a.m(n: 1) }}",
        f"type t {{ memory m keeps {HUGE} {{ n: number }} }}",
    ),
    "charges huge": scene(
        "spawn s into spawn t\nwait 1s",
        f"type t {{ slot k }}\ninstant skill s {{ cost = 0.000001; charges = {HUGE}\n"
        f"gain {HUGE} per second; trigger manual }}",
    ),
    "grid map huge": scene(
        ROW + 'show path_cost(terrain(plan + plan, [".": 1]), tile(0, 0), tile(9, 9))', "use grid"
    ),
    "grid lines often": scene(
        ROW
        + 'let g = terrain(plan, [".": 1])\n'
        + f"repeat {MANY} {{ let b = in_sight(g, point(0, 0), point(255, 254)) }}",
        "use grid",
    ),
    "grid searches often": scene(
        ROW
        + 'let g = terrain(plan, [".": 1])\n'
        + "for i in 0..60_000 { let b = path_cost(g, tile(0, 0), tile(floor(i / 256), i mod 256)) }",
        "use grid",
    ),
    "grid radius huge": scene(
        f"let b = spawn t\nspawn u(position: point(0, 0)) into b\nshow pieces_within(b, point(0, 0), {HUGE})",
        "use grid\ntype t { slot s }\ntype u: piece {}",
    ),
    "grid range huge": scene(f'show extended(range_of(["@#"]), {HUGE})', "use grid"),
    "grid drawing huge": scene(f'show draw(["."], [], {HUGE})', "use grid"),
    "long name": scene("show " + "a" * 900_000, "const " + "a" * 900_000 + "b = 1"),
    "many unknown names": scene(lines("show nane_$x", 5_000), lines("const name_$ = 1", 5_000)),
    "many errors in a line": scene("show [" + lines("x", 50_000, ", ") + "]"),
    "long list": scene("let xs = [" + "1," * 990_000 + "1]"),
    "long else if": scene("if true { }" + " else if true { }" * 100_000),
    "deep brackets": scene("show " + "(" * 900_000),
    "huge file": scene("# " + "x" * 30_000_000),
    "yaml aliases": {"mod.yaml": ALIASES},
    "yaml merges": {"mod.yaml": MERGES},
    "yaml alias of itself": {"mod.yaml": "object_defs: &a [*a]"},
    "yaml deep": {"mod.yaml": "object_defs: " + "[" * 900_000},
    "yaml deep block": {"mod.yaml": "- " * 900_000},
    "yaml trait chain": {"mod.yaml": "traits:\n  t0: {}\n" + lines("  t$: {traits: [t@]}", 5_000)},
    "yaml unknown names": {
        "mod.yaml": "object_defs:\n" + lines("  name_$: {traits: [nane_$x], prosp: 1}", 5_000)
    },
    "yaml variants": {
        "mod.yaml": "traits: {x: {tags: [x]}}\nobject_defs:\n"
        + lines("  t$: {traits: [x]}", 1_000)
        + "\n  jar:\n    variation_axes:\n"
        + lines("      a$: {of: {tag: x}}", 1_000)
    },
    "yaml long": {"mod.yaml": "object_defs:\n  a: [" + "1," * 990_000 + "1]"},
    "toml deep": {"hoyle.toml": "paths = " + "[" * 900_000},
    "toml dotted": {"hoyle.toml": "[settings]\n" + "a." * 50_000 + "a = 1"},
    "toml long": {"hoyle.toml": "ignore = [" + lines('"a$"', 100_000, ",") + "]"},
}


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def attempt(files: dict[str, str]) -> tuple[bool, str]:
    """Whether the command ended by itself with no traceback, and a line about it."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        command = [Path(sys.executable).with_name("hoyle"), "test"]
        child = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, preexec_fn=cap)
        _, status, used = os.wait4(child.pid, 0)
        output.seek(0)
        said = output.read().splitlines() or [""]
    ended = os.WIFEXITED(status) and not any("Traceback" in line for line in said)
    gist = next((line for line in said if "limit" in line or "error" in line), said[-1]).strip()
    return ended, f"{used.ru_utime + used.ru_stime:5.1f} s {used.ru_maxrss >> 10:4} MB  {gist[:130]}"


def main() -> int:
    failures = 0
    for name, files in MODS.items():
        if any(part in name for part in sys.argv[1:] or [""]):
            ended, line = attempt(files)
            failures += not ended
            print(f"{'ok  ' if ended else 'FAIL'} {name:24} {line}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
