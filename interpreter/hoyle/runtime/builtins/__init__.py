"""The functions and operators that generated code calls."""
