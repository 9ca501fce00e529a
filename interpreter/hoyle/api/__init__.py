"""The Python API, for putting a world in a game."""
