"""A session at the prompt, with no terminal in it: typed rules and statements on top of a live world."""
