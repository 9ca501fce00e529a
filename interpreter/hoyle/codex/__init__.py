"""YAML to the same tree as text gives."""
