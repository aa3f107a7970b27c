"""The types that Freeform adds to the log."""
