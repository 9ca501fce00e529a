"""YAML text to placed values that fit the schema."""
