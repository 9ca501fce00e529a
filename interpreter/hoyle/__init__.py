"""Hoyle: a rules language and interpreter for game content."""
