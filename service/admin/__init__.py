"""The operator's tasks: backup, import, removal and the demo fight."""
