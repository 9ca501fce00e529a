"""The prompt's front door.

`terminal` reads keys and hands each input to the `console`, which answers with lines of text. The rules
and the world behind it are those of a `hoyle.session`.
"""
