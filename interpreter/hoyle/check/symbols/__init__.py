"""What is known before any expression is checked: names, mixed types, and what each place can hold."""
