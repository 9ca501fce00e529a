"""A live world at a prompt.

`terminal` reads keys and hands each input to the `console`, which answers with lines of text. Behind that,
the `session` makes each input take effect whole or not at all. It holds a `rulebook`, which is the files'
rules with the typed declarations, and a `table`, which is the world in play with the prompt's locals.
"""
