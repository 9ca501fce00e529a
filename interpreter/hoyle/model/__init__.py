"""What the checker, the compiler and the runtime agree on."""
