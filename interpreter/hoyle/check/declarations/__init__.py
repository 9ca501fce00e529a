"""Checks declarations and members, and puts the program together from them."""
