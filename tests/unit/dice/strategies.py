"""Generators of dice expressions, and settings that keep property tests seeded and quick."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from rules.dice.language import DiceError, parse

quick = settings(
    max_examples=200, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def accepted(text, values=None):
    """Return the expression, or None if it is refused."""
    try:
        return parse(text, values)
    except DiceError:
        return None


def random_dice(rng, dice=("2", "3", "4", "6", "F"), most=3, endless=True):
    """Return a small dice term with any modifiers, which may be one that is refused."""

    def number():
        return rng.randint(-1, 1) if die == "F" else rng.randint(1, int(die))

    def condition():
        return f"{rng.choice(['=', '<', '<=', '>', '>='])}{number()}"

    def sometimes(*forms):
        return rng.choice(forms) if rng.random() < 0.4 else ""

    die = rng.choice(dice)
    few = rng.randint(0, most)
    modifiers = [
        sometimes(f"ro{condition()}", f"{'rr' if endless else 'ro'}{condition()}"),
        sometimes("!", f"!{condition()}") if endless else "",
        sometimes(f"min{number()}", f"max{number()}", f"min{number()}max{number()}"),
        sometimes(f"kh{few}", f"kl{few}", f"dh{few}", f"dl{few}", f"dh{few}dl1", "kh1", "dl1"),
        sometimes(f"cs{condition()}"),
    ]
    return f"{rng.choice([0, *range(1, most + 1)] + [most] * 2)}d{die}{''.join(modifiers)}"


def random_text(rng, depth=2, **dice):
    """Return arithmetic on small dice terms and numbers."""
    if depth == 0 or rng.random() < 0.25:
        text = random_dice(rng, **dice) if rng.random() < 0.7 else str(rng.randint(0, 5))
    else:
        left, right = (random_text(rng, depth - 1, **dice) for _ in range(2))
        text = rng.choice(["({})", "{}"]).format(f"{left}{rng.choice('++--*/')}{right}")
    return rng.choice(["{}"] * 6 + ["-{}", "({})[fire]"]).format(text)


def throwing(rng):
    """Return a `Draw` that throws fair dice."""
    return lambda batch: [rng.randint(1, die.sides) for die in batch]


PIECES = (
    "0 1 2 6 66 20 1000 999999 d d6 2d6 4dF d% к + - − * / ( ) kh kl dh dl ! ro rr min max cs > >= < = "
    "@a @b.c @ [x] [ ] # r x k e . ² /r"
)
near_dice = st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]), max_size=10).map("".join)
