"""What a world is made of. The folders above this one are the things that can be done to it."""
