"""What a process needs to run: settings, shared services, logs, metrics and the private Redis."""
