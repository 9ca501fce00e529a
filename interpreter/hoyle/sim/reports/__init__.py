"""What a simulation found, as words, tables and data."""
