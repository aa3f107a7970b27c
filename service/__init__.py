"""Everything with I/O: command handling, HTTP, the live feed and the command line."""
