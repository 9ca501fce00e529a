"""Geometry for any game on tiles."""
