"""Reading and writing props, and the lines of passives that act on them."""
