"""Parts of the language that are built from props, handlers and timers."""
