"""Reading combats without changing them: listings, states, and parts of a log."""
