"""The log: its event and command types, their codec, the hash chain and the export file."""
