"""Values that are worked out once, and dropped when a source changes or a booked tick comes."""
