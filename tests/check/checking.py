"""Checks rules given as text. A line `# file NAME` starts another file, and `pack/NAME` is in that pack."""

import re

from hoyle import codex
from hoyle.check.checker import check
from hoyle.diagnostics import has_errors, in_order
from hoyle.syntax.parser import parse, parse_expression


def modules_of(source):
    """Each file keeps the line numbers that it has in `source`."""
    texts, name = {}, "main.hoyle"
    for number, line in enumerate(source.splitlines()):
        if header := re.fullmatch(r"# file (\S+)", line):
            name = header[1]
        text = texts.get(name, "")
        texts[name] = text + "\n" * (number - text.count("\n")) + line + "\n"
    modules, documents, found = [], [], []
    for name, text in texts.items():
        pack = name.rpartition("/")[0] or None
        if name.endswith(".yaml"):
            document, diagnostics = codex.read(text, name, pack)
            documents.append(document)
        else:
            module, diagnostics = parse(text, name)
            module.pack = pack
            modules.append(module)
        found += diagnostics
    lowered, diagnostics = codex.lower(documents, modules) if documents else ([], [])
    return modules + lowered, found + diagnostics


def checked(source, **settings):
    modules, found = modules_of(source)
    result = check(modules, {k: parse_expression(v, "--set")[0] for k, v in settings.items()})
    result.diagnostics = in_order(found + result.diagnostics)
    return result


def program(source, **settings):
    result = checked(source, **settings)
    assert not has_errors(result.diagnostics), "\n".join(map(str, result.diagnostics))
    return result.program
