"""What can be judged only when the whole program has been checked."""
