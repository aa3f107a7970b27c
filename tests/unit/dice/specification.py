"""A second evaluator, written from "For verifiers" in docs/dice.md. It shares no code with the first."""

import re
from fractions import Fraction

CONDITION = r"([<>]?=?-?\d+)"
TERM = re.compile(
    rf"(\d+)d(\d+|F)(?:(ro|rr){CONDITION})?(?:(!)([<>=]=?-?\d+)?)?(?:min(-?\d+))?(?:max(-?\d+))?"
    rf"((?:[kd][hl]\d+)*)(?:cs{CONDITION})?"
)


def meets(value, condition):
    relation, number = re.fullmatch(r"([<>]?=?)(-?\d+)", condition).groups()
    return ("<" if value < int(number) else ">" if value > int(number) else "=") in (relation or "=")


def evaluate(canonical, throw):
    """Return the total, taking each face from `throw(sides)`."""
    text = re.sub(r"\[[^]]*]", "", canonical)
    spare = 1000 - sum(int(term[1]) * (2 if term[2] == "66" else 1) for term in TERM.finditer(text))

    def total(term):
        nonlocal spare
        count, die, reroll, rerolled, explode, exploding, least, most, selections, success = term.groups()
        cost = 2 if die == "66" else 1
        queue, pool = [True] * int(count), []
        for may_reroll in queue:
            natural = (
                10 * throw(6) + throw(6) if die == "66" else throw(3) - 2 if die == "F" else throw(int(die))
            )
            if reroll and may_reroll and meets(natural, rerolled) and spare >= cost:
                spare -= cost
                queue.append(reroll == "rr")
                continue
            pool.append(natural)
            if explode and meets(natural, exploding or die.replace("F", "1")) and spare >= cost:
                spare -= cost
                queue.append(True)
        for kind, end, number in re.findall(r"([kd])([hl])(\d+)", selections):
            pool.sort(reverse=end == "h")
            pool = pool[: int(number)] if kind == "k" else pool[int(number) :]
        values = [min(max(n, int(least or n)), int(most or 10**9)) for n in pool]
        return f"({sum(meets(value, success) if success else value for value in values)})"

    return eval(TERM.sub(total, text).replace("/", "//"))


class Unthrown(Exception):
    pass


def every_roll(roll, most_dice):
    """Yield the chance and result of `roll(throw)` for each run of up to `most_dice` faces that ends it."""
    pending = [((), Fraction(1))]
    while pending:
        faces, chance = pending.pop()
        left = list(reversed(faces))

        def throw(sides, left=left):
            if not left:
                raise Unthrown(sides)
            return left.pop()

        try:
            yield chance, roll(throw)
        except Unthrown as wanted:
            (sides,) = wanted.args
            if len(faces) < most_dice:
                pending += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
