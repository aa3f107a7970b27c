"""Free rolls on a combat of a running service."""

from tests.formats.proof.second_verifier import rolls_derived
from tests.support.combat import ok
from tests.support.javascript import verified


def roll(fight, expression=None, token=None, **fields):
    """Make a free roll. Returns its event as the game master sees it."""
    body = {"expression": expression, **fields} if expression else fields
    seq = ok(fight.post("free-rolls", token, **body))["roll"]["seq"]
    return ok(fight.get("events", after=seq - 1, limit=1))["items"][0]


def audited(fight, token=None, **query):
    return ok(fight.get("free-rolls", token, **query))["items"]


def story(fight, round=1, token=None):
    phases = ok(fight.get(f"rounds/{round}", token))["phases"]
    return [line["text"] for phase in phases for line in phase["lines"]]


def requests(fight, token=None):
    return [prompt for prompt in fight.state(token)["prompts"] if prompt.get("requested")]


def close_and_verify(fight, *tokens):
    """Check the full export and those of these seats, with every verifier. Returns the full one's report."""
    ok(fight.post("close"))
    for token in (*tokens, None):
        data = fight.get("export", token).content
        report = verified(data)
        assert (report.first_fault, report.checks.dice.status) == (None, "passed")
        derived = rolls_derived(data)
        assert f" {derived} of {derived}." in report.checks.dice.summary
    assert report.checks.rules.status == "passed"
    return report
