"""What can be recorded, and the log that holds it. Private: the public surface is in docs/design.md."""
