"""The games that most tests play. Others may be installed beside them."""

GAMES = ("malleus", "rogues")
