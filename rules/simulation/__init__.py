"""Many fights from one starting point, played by bots through the same `decide` as live play."""
