"""Scenarios, explanations, simulation and reports."""
