"""Reports as single pages that work offline."""
