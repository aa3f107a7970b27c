"""The types that RogueS adds to the log: sheet, options, maneuvers and events."""
