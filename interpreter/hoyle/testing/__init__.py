"""Running scenarios, and saying how they went."""
