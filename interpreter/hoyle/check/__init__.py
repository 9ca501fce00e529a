"""Tree to checked program."""
