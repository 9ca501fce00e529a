"""What an editor asks about a program."""
