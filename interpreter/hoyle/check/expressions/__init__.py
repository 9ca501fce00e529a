"""Checks expressions. Each module enters its rules with `scope.checks`."""
