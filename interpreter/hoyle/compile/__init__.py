"""Checked program to Python functions."""
