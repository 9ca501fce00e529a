"""Runs the `pycon` blocks of each page as one doctest, among the files that the page names."""

import doctest

import pytest

from tests.test_docs import BLOCKS

PAGES = {
    page: found for page, blocks in BLOCKS.items() if (found := [b for b in blocks if "pycon" in b.words])
}


@pytest.mark.parametrize("page", PAGES)
def test_python(page, write):
    write(PAGES[page][-1].files)
    text = "\n".join(block.text for block in PAGES[page])
    report = []
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, page, 0), out=report.append
    )
    assert result.attempted and not result.failed, "".join(report)
