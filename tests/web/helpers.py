"""Rules and gestures that the tests of pages share."""

import os
import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = "</script><!--<img src=x onerror=alert(1)>&amp;"
FIRE = f"""
record log(note: text, hours: number)
type fire {{
  prop fuel = 90 in 0..100 {{ stage embers alert danger; stage burning from 30; stage roaring from 95 }}
  fuel -= 10 per hour
}}
scenario "{MARKUP}" {{
  let hearth = spawn fire
  for frame in [["a . .", "# # #"], [". a .", "# # #"], [". . a", "{MARKUP}"]] {{ show frame; wait 3h }}
  repeat 300 {{ signal crackle }}
  show [log("{MARKUP}", 9)]
  expect hearth.fuel > 0
}}
"""


def program(*names):
    """The first of these on the PATH. With none, the test is skipped, but in CI it fails."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {names[0]} on the PATH")


def chart(page, label):
    return page.locator(".chart", has=page.get_by_role("slider", name=label, exact=True))


def place(figure, share):
    """The pixel at that share of the way along a chart's x axis."""
    figure.scroll_into_view_if_needed()
    left, width, bottom = figure.locator(".x.axis > line").evaluate(
        "line => { const box = line.getBoundingClientRect(); return [box.x, box.width, box.y] }"
    )
    return left + share * width, bottom - 40


def point(figure, share):
    figure.page.mouse.move(*place(figure, share))
    return figure.locator(".reading")


def drag(figure, start, end):
    point(figure, start)
    figure.page.mouse.down()
    point(figure, end)
    figure.page.mouse.up()


def marks(figure, axis):
    return [text for text in figure.locator(f".{axis}.axis text").all_text_contents() if text]
