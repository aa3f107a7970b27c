"""Signed notes, and the checkpoints that they carry. docs/log-format.md specifies both."""
