"""Lowers the bodies of types, and each kind of member in them."""
