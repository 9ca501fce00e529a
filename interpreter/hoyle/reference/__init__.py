"""A game's reference, written from its rules: as data, as Markdown, as CSV and as one page."""
