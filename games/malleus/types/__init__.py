"""The types that Malleus adds to the log: sheet, options, maneuvers and events."""
