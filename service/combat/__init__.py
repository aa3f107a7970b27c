"""One combat's requests: load its state, decide the commands, append their events."""
