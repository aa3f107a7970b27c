"""`Game`, the one value through which a game plugs into the engine, with its defaults and its parts."""
