"""The limits of the dice language. Logs depend on them: `MAX_THROWN` is fixed, and the rest only widen."""

MAX_LENGTH = 500  # characters, both as typed and in canonical form
MAX_NESTING = 10
MAX_TERMS = 50
MAX_NUMBER = 10**6  # as written, or as the value of a name
MAX_TOTAL = 10**9  # of any part of an expression, so that it fits 32 bits
MAX_SIDES = 1000
MAX_DICE = 500  # that an expression throws before any reroll or explosion
MAX_THROWN = 1000  # rerolls and explosions included
