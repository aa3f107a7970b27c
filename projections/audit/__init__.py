"""The log in a form for people to read: contests, rounds, disputes, and events as sentences."""
