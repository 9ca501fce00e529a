"""`hoyle fmt`, from the files that it is given to those that it leaves."""

from pathlib import Path

UNTIDY, TIDY = "type  a{bound}\n", "type a { bound }\n"


def test_it_formats_the_text_files_under_a_folder_and_no_others(cli, write):
    others = {"game/.hidden/c.hoyle": UNTIDY, "game/d.yaml": "a:   1\n", "used.hoyle": UNTIDY}
    mine = {"game/a b.hoyle": UNTIDY, "game/mod/b.hoyle": UNTIDY}
    write(others | mine | {"game/mod/hoyle.toml": "", "game/e.hoyle": 'use "../used.hoyle"\n'})
    reply = cli("fmt", "game")
    assert (reply.status, reply.out.splitlines()[-1]) == (0, "2 files changed, 1 file already in style")
    assert {name: Path(name).read_text() for name in others | mine} == others | dict.fromkeys(mine, TIDY)
    assert cli("fmt", "--check", "game").status == 0


def test_check_names_the_files_and_changes_none(cli, write):
    write({"a.hoyle": UNTIDY})
    assert cli("fmt", "--check") == (1, "Would format a.hoyle\n1 file would change\n", "")
    assert Path("a.hoyle").read_text() == UNTIDY


def test_diff_prints_a_patch_alone(cli, write):
    write({"a.hoyle": b"use\ta # \x1b[31m"})
    reply = cli("fmt", "--diff", "a.hoyle")
    patch = ["-use\ta # \\x1b[31m", "\\ No newline at end of file", "+use a  # \\x1b[31m"]
    assert (reply.status, reply.out.splitlines()) == (
        1,
        ["--- a.hoyle", "+++ a.hoyle", "@@ -1 +1 @@", *patch],
    )
    assert Path("a.hoyle").read_bytes() == b"use\ta # \x1b[31m"


def test_a_file_that_cannot_be_read_is_left_and_the_rest_are_formatted(cli, write):
    bad = {"a.hoyle": b"type  a {", "b.hoyle": b"#  caf\xe9"}
    write(bad | {"c.hoyle": UNTIDY})
    reply = cli("fmt")
    assert reply.status == 1
    assert "never closed" in reply.out
    assert "not UTF-8" in reply.out
    assert {name: Path(name).read_bytes() for name in bad} == bad
    assert Path("c.hoyle").read_text() == TIDY


def test_line_ends_marks_links_and_modes_are_kept(cli, write):
    write({".store/a.hoyle": b"\xef\xbb\xbfuse  a\r\n"})
    Path(".store/a.hoyle").chmod(0o640)
    Path("link.hoyle").symlink_to(".store/a.hoyle")
    assert cli("fmt").status == 0
    assert Path("link.hoyle").is_symlink()
    assert Path("link.hoyle").read_bytes() == b"\xef\xbb\xbfuse a\r\n"
    assert Path("link.hoyle").stat().st_mode & 0o777 == 0o640


def test_a_missing_path_is_a_wrong_call(cli, write):
    write({"camp.hoyle": TIDY})
    reply = cli("fmt", "cmap.hoyle")
    assert reply.status == 2
    assert "camp.hoyle" in reply.err
