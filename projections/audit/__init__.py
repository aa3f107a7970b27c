"""A log told to people: contests, rounds, disputes and the story in sentences."""
