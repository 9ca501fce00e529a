"""A live world under typed rules and statements, with no terminal in it.

The `session` makes each input take effect whole or not at all. It holds a `rulebook`, which is the files'
rules with the typed declarations, and a `live` world, with the prompt's locals.
"""
