"""What an edit changed: the declarations, the scenarios and their measures, and what old saves name."""
