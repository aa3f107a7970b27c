"""One function for each command: it checks the command and emits its events."""
