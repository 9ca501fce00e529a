"""Compiled rules to behaviour."""
