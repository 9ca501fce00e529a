"""What no scenario reached."""

import pytest

RULES = """\
event knock()
type door {
  prop wear = 0 in 0..10 {
    stage sound { modify creak += 1 }
    stage worn from 2
    stage broken from 9 { modify creak += 5 }
    on max { signal fell }
  }
  prop creak = 0
  wear += 1 per tick
  passive brief when wear == 1 { modify creak += 2 }
  passive never when wear == 7 { modify creak += 3 }
  interaction open {
    if wear > 5 {
      signal stuck
    } else {
      signal opened
    }
  }
  interaction kick { signal kicked }
  on knock { signal answered }
}
type ghost { passive haunt { modify parent.creak += 1 } }
extend door { slot inside }
scenario "s" {
  let d = spawn door
  wait 3s
  do d.open
  if d.wear > 100 { expect false }
}
"""


@pytest.mark.parametrize("flags", [[], ["--step"]])
def test_just_what_was_not_reached_is_listed(write, cli, flags):
    write({"a.hoyle": RULES})
    coverage = cli("test", "--coverage", "--format=json", *flags).json["coverage"]
    assert [part["line"] for part in coverage["missed"]] == [6, 7, 12, 14, 20, 21, 23]
    assert coverage["total"] - coverage["reached"] == 7


def test_a_file_of_several_programs_counts_once(write, cli):
    write(
        {"lib.hoyle": "type door {\n  interaction open {}\n  interaction shut {}\n  interaction lock {}\n}"}
    )
    for name in ("open", "shut"):
        scenario = f'use "../lib.hoyle"\nscenario "s" {{ let d = spawn door; do d.{name} }}'
        write({f"{name}/hoyle.toml": "", f"{name}/a.hoyle": scenario})
    out = cli("test", "open", "shut", "--coverage").out
    assert "No scenario reached:\n  lib.hoyle:4  interaction lock\nCoverage: 2 of 3 reached (66%)\n" in out
