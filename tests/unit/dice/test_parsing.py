import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice.language import DiceError, Die, parse, parse_template, roll
from rules.dice.language.limits import MAX_LENGTH, MAX_NESTING, MAX_NUMBER, MAX_TERMS, MAX_TOTAL
from tests.unit.dice.strategies import accepted, near_dice, quick, random_text, throwing

SHEET = {
    "dex": 2,
    "weak": -1,
    "Ловкость": 3,
    "शक्ति": 4,
    "Straße": 5,
    "skills": {"Sword": 7, "long bow": 8},
    "saves.will": 9,
    "name": "Astrid",
    "alive": True,
}


def refusal(text, values=None):
    with pytest.raises(DiceError) as caught:
        parse(text, values)
    return caught.value


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("d20", "1d20"),
        ("D%", "1d100"),
        ("4df", "4dF"),
        ("k3", "1d3"),
        ("2T6 + 1W4 + 3к8 + Д6", "2d6+1d4+3d8+1d6"),
        ("２ｄ６\u00a0− 1", "2d6-1"),
        ("\u200f٢d٦ — 1", "2d6-1"),
        ("2d6+-1", "2d6-1"),
        ("1d8 + +2", "1d8+2"),
        ("1d8--d4", "1d8+1d4"),
        ("((2d6)) × (1+2)", "2d6*(1+2)"),
        ("1-(2-3)+(4*5)/(6*7)", "1-(2-3)+4*5/(6*7)"),
        ("-(d6*2)*-3", "-(1d6*2)*-3"),
        ("2d20 KH", "2d20kh1"),
        ("2d20kl-1", "2d20kl1-1"),
        ("3d20dl1dh1", "3d20dh1dl1"),
        ("d6!6", "1d6!"),
        ("d6!5", "1d6!=5"),
        ("d6!-1", "1d6!-1"),
        ("d66!66", "1d66!"),
        ("4dFro=-1!=-1", "4dFro-1!=-1"),
        ("5d10 cs≥7 kh3 max9 min2 ! rr=1", "5d10rr1!min2max9kh3cs>=7"),
        ("2d6[ cold\n iron ]+(d4+1)[½ #2]+3[]", "2d6[cold iron]+(1d4+1)[½ #2]+3"),
        ("/r 2d6", "2d6"),
        (" /ROLL d6", "1d6"),
        ("!r2d6!ro1", "2d6ro1!"),
        ("d20+@DEX+@weak", "1d20+2-1"),
        ("d20-@weak[curse]", "1d20+1[curse]"),
        ("@ловкость+@शक्ति+@STRASSE", "3+4+5"),
        ("@skills.sword+@Skills.long_bow+@saves.will", "7+8+9"),
        ("(@dex+1)d10cs>=@skills.sword", "3d10cs>=7"),
        ("@dex d(@dex*4) kh@dex", "2d8kh2"),
    ],
)
def test_each_spelling_has_one_canonical_form(text, canonical):
    expression = parse(text, SHEET)
    assert str(expression) == canonical
    assert parse(canonical) == expression


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("d20 # Climb № 2 [hard] ", "Climb № 2 [hard]"),
        ("d20#a\r\n#b", "a #b"),
        ("d20 #", None),
        ("d20[#1]", None),
    ],
)
def test_a_trailing_label_stays_as_typed_on_one_line(text, label):
    assert parse(text).label == label


@pytest.mark.parametrize(
    ("text", "position", "offers"),
    [
        ("2d6r1", 3, ["2d6ro1", "2d6rr1"]),
        ("3d6x5", 3, ["3d6*5", "3d6!=5", "3d6!>=5"]),
        ("4d6k3", 3, ["4d6kh3", "4d6kl3"]),
        ("5d10>7", 4, ["5d10cs>7", "5d10cs>=7"]),
        ("4d6d1+2", 3, ["4d6dl1+2", "4d6dh1+2"]),
        ("/r ⑫d6 R<3 # hi", 7, ["/r ⑫d6 ro<3 # hi", "/r ⑫d6 rr<3 # hi"]),
        ("2d6e6", 3, ["2d6!=6"]),
        ("4d6pl1", 3, ["4d6dl1"]),
        ("2d6mi2", 3, ["2d6min2"]),
        ("2d6!!", 3, ["2d6!"]),
        ("5d10cs7", 4, ["5d10cs>=7", "5d10cs=7"]),
        ("d6//2", 2, ["d6/2"]),
        ("1d20+dex", 5, ["1d20+@dex"]),
        ("1d20+3 to hit", 7, ["1d20+3 # to hit"]),
        ("1d20 adv", 5, ["2d20kh1"]),
        ("2d6 1d8", 4, ["2d6 +1d8"]),
    ],
)
def test_a_doubtful_form_is_refused_with_forms_that_work(text, position, offers):
    error = refusal(text)
    assert error.position == position
    for offer in offers:
        assert f"`{offer}`" in str(error)
        assert accepted(offer, SHEET)


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("", 0, "nothing to roll"),
        ("/r # climb", 3, "nothing to roll"),
        ("2d", 2, "needs its sides"),
        ("2d6+", 4, "term is missing"),
        ("(2d6", 4, "still open"),
        ("2d6)", 3, "closes nothing"),
        ("2d6[fire", 3, "close it"),
        ("1.5d6", 1, "whole numbers"),
        ("d20+5>=15", 5, "cannot be compared"),
        ("(2d6)kh1", 5, "right after its dice"),
        ("2d6\0", 3, "U+0000"),
        ("2d6ro1rr2", 6, "only one"),
        ("4d6kh3kl1", 6, "only once"),
        ("(d4)d6", 1, "cannot be rolled"),
        ("2+1d1!", 2, "every face explodes"),
        ("1d6rr<7", 0, "every face is rerolled"),
        ("1d6rr<6!", 0, "never end"),
        ("1d6/0", 3, "always 0"),
        ("6/(d6-1)", 1, "from 0 to 5"),
        ("6/4dF", 1, "from -4 to 4"),
        ("6/3d6cs>1", 1, "from 0 to 3"),
        ("6/(d6rr1-1)", 1, "from 0 to 5"),  # a 1 stands at the limit on dice
        ("6/(@dex-2)", 1, "always 0"),
        ("(1/0)d6", 2, "always 0"),
        ("d0", 0, "1 to 1,000 sides"),
        ("d1001", 0, "1 to 1,000 sides"),
        ("d6min5max2", 0, "is above"),
        ("@weak d6", 0, "cannot be -1"),
        ("400d6+51d66", 6, "502 dice"),
        ("1+1000001", 2, "too large"),
        ("d6cs>1000001", 0, "too large"),
        ("d6*1000000*1000/1000", 10, "more than 1,000,000,000"),
        ("d20+@dxe", 4, "Did you mean `@dex`?"),
        ("@sword", 0, "Did you mean `@skills.sword`?"),
        ("@zzz", 0, "a name such as `@dex`"),
        ("@name", 0, "whole number"),
        ("@alive", 0, "whole number"),
    ],
)
def test_a_fault_is_refused_with_its_place_and_cause(text, position, words):
    error = refusal(text, SHEET)
    assert error.position == position
    assert str(error).startswith(f"At character {position + 1}: ")
    assert words in str(error)


@pytest.mark.parametrize(
    ("spell", "limit", "words"),
    [
        (lambda n: "d6".ljust(n), MAX_LENGTH, "too long"),
        (lambda n: f"1d6[{'x' * (n - 5)}]".removeprefix("1"), MAX_LENGTH, "Written in full"),
        (lambda n: "(" * n + "d6" + ")" * n, MAX_NESTING, "too deep"),
        (lambda n: "+".join(["d6"] * n), MAX_TERMS, "too many terms"),
    ],
)
def test_a_limit_can_be_reached_but_not_passed(spell, limit, words):
    assert accepted(str(parse(spell(limit))))
    assert words in str(refusal(spell(limit + 1)))


def test_long_runs_of_signs_and_parentheses_do_not_exhaust_the_stack():
    assert str(parse("-" * 498 + "d6")) == "1d6"
    assert "too deep" in str(refusal("(" * 249 + "1" + ")" * 249))


def test_keys_that_differ_only_in_case_must_be_named_exactly():
    values = {"Str": 1, "STR": 2}
    assert str(parse("@STR", values)) == "2"
    assert "`Str` or `STR`" in str(refusal("@str", values))


def test_a_template_lists_its_names_and_is_bound_later():
    template = parse_template("d20+@dex+@skills.sword*@dex # parry")
    assert (template.names, template.label) == (("dex", "skills.sword"), "parry")
    assert str(template.bind(SHEET)) == "1d20+2+7*2"
    assert str(template.bind({"dex": 0, "skills.sword": 1})) == "1d20+0+1*0"


@pytest.mark.parametrize("text", ["10+@a", "(2d6+@a)/2", "@a*d6"])
def test_a_template_that_is_safe_for_any_values_binds_to_the_extremes(text):
    template = parse_template(text)
    template.check_for_any_values()
    assert all(template.bind({"a": value}) for value in (-MAX_NUMBER, 0, MAX_NUMBER))


@pytest.mark.parametrize(
    ("text", "bad"),
    [("d6/@a", 0), ("@a d6", -1), ("d6rr<@a", 7), ("@a*@a", MAX_NUMBER), (f"@a[{'x' * 495}]", MAX_NUMBER)],
)
def test_a_template_that_some_value_would_break_is_not_safe(text, bad):
    assert accepted(text, {"a": 2})
    assert not accepted(text, {"a": bad})
    with pytest.raises(DiceError):
        parse_template(text).check_for_any_values()


def test_an_expression_says_what_dice_it_has():
    assert [parse(text).has_dice for text in ("14", "0d6+1", "2*(1+d6)")] == [False, False, True]
    assert [parse(text).main_die for text in ("14", "d4+2d20kh1")] == [None, Die(20)]


def test_an_error_keeps_its_position_between_processes():
    assert pickle.loads(pickle.dumps(refusal("2d6r1"))).position == 3


@settings(quick, max_examples=500)
@given(near_dice | st.text(max_size=20) | st.text(max_size=8).map("d6[{0}]#{0}".format))
def test_any_text_is_refused_with_a_position_or_can_be_rolled(text):
    values = {"a": -3, "b": {"c": 2}}
    if (expression := accepted(text, values)) is None:
        assert 0 <= refusal(text, values).position <= len(text)
        return
    assert parse(str(expression)).root == expression.root
    assert abs(roll(expression, throwing(random.Random(text))).total) <= MAX_TOTAL


def test_canonical_text_parses_back_to_the_same_tree():
    rng = random.Random(1)
    expressions = list(filter(None, (accepted(random_text(rng, 3)) for _ in range(400))))
    assert len(expressions) > 100
    for expression in expressions:
        assert parse(str(expression)) == expression
