"""Checks statements. Each module enters its rules with `scope.checks`."""
