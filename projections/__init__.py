"""Pure folds of events: what a log amounts to, and how much of it each seat is shown."""
