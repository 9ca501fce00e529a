"""What happened in one run: recorded, and drawn for a terminal."""
