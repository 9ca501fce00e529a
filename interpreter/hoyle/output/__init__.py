"""Text and files for a reader: terminals, diagnostics, rounded numbers and safe writes."""
