"""All that knows Redis: the names of its keys, the commands and scripts, and the connections."""

from events.store.store import INDEX, PAGE, Answered, Snapshots, Store, keys_of, wake_channel

__all__ = ["INDEX", "PAGE", "Answered", "Snapshots", "Store", "keys_of", "wake_channel"]
