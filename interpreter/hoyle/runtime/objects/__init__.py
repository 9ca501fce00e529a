"""Where objects go, and their birth, change and end."""
