"""A combat's state, and how events are folded into it."""
