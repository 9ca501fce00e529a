"""Runs worlds. It is given a model, and knows nothing of how rules are checked or compiled."""
