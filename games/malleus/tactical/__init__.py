"""The `tactical` bot of Malleus."""
