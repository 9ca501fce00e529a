"""Events, timers, settling and the clock."""
