"""A log as a file: the export format, and reading JSON Lines."""
