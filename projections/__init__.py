"""Pure folds of events: state, the undo timeline, what a seat may see, the audit."""
