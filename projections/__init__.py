"""Pure functions of events: a combat's state, each seat's view of it, the audit log and analytics."""
