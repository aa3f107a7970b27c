"""The private parts of `clashlog.testing`."""
