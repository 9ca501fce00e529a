"""Plays on from scenarios as a mischievous player would, and writes what breaks as a scenario."""
