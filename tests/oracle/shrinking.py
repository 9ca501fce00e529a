"""Cuts a program down to the lines that a failure needs."""

from tests.oracle.comparison import IllTyped, Rules, compare


def is_under(line, head):
    """Whether it is indented further, or goes on the same block, or is an item of that key's list in YAML."""
    deeper = len(line) - len(line.lstrip()) - (len(head) - len(head.lstrip()))
    goes_on = line.lstrip().startswith("} else") or (head.endswith(":") and line.lstrip().startswith("- "))
    return deeper > 0 or (deeper == 0 and goes_on and not head.lstrip().startswith("- "))


def cuts(lines, start):
    """Ways to take out the line or block that begins at `start`, the boldest first."""
    line = lines[start]
    if line.lstrip().startswith("}"):
        return
    end = next((at for at in range(start + 1, len(lines)) if not is_under(lines[at], line)), len(lines))
    if not line.endswith("{"):
        yield lines[:start] + lines[end:]
        return
    yield lines[:start] + lines[end + 1 :]
    yield lines[:start] + lines[start + 1 : end] + lines[end + 1 :]


def shrink(files, fails):
    """`fails(files)` says whether the failure is still there."""

    def still_fails(candidate):
        try:
            return fails(candidate)
        except IllTyped:
            return False

    while True:
        before = files
        for name in sorted(before):
            lines, start = files[name].splitlines(), 0
            while start < len(lines):
                for shorter in cuts(lines, start):
                    candidate = files | {name: "".join(line + "\n" for line in shorter)}
                    if still_fails(candidate):
                        files, lines = candidate, shorter
                        break
                else:
                    start += 1
        if files is before:
            return files


def smallest(files, seed):
    """The least of a program on which the same way still differs, and that difference, as text."""

    def difference(files):
        return compare(Rules.of(files, seed)).difference or ""

    def kind(files):
        return difference(files).partition(" after")[0].partition("\n")[0]

    wanted = kind(files)
    files = shrink(files, lambda files: kind(files) == wanted)
    texts = (f"# {name}\n{text}" for name, text in sorted(files.items()) if text)
    return "\n".join([difference(files), *texts])
