"""The live feed: Redis wakes a worker, which reads a combat's new events once for all its viewers."""
