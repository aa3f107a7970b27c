"""The subcommands of `clashlog`, one in each module."""
