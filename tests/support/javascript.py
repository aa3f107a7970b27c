"""Runs the JavaScript verifier beside the Python one, and requires the same verdicts of both."""

import json
import subprocess
from base64 import b64encode
from functools import cache

from msgspec import to_builtins

from events.log.files import export
from events.signing.note import VerifierKey
from rules.verification import verify
from tests.support.needs import require_program
from tests.support.service import ROOT

# Answers each line with a report. It ends with its standard input, and so with the tests.
_SERVE = """
import { createInterface } from "node:readline";
import { Unreadable, verify } from "./clients/js/verifier/index.js";

const refused = (it) => (it instanceof Unreadable ? { unreadable: it.message } : { crash: it.stack });
for await (const line of createInterface({ input: process.stdin })) {
  const { file, ...evidence } = JSON.parse(line);
  console.log(JSON.stringify(await verify(Buffer.from(file, "base64"), evidence).catch(refused)));
}
"""


@cache
def _node():
    command = [require_program("node"), "--input-type=module", "--eval", _SERVE]
    return subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )


def in_javascript(data, **evidence):
    """The JavaScript verifier's report, or `{"unreadable": why}`."""
    print(json.dumps({"file": b64encode(data).decode(), **evidence}), file=_node().stdin, flush=True)
    report = json.loads(_node().stdout.readline())
    assert "crash" not in report, report["crash"]
    return report


def verified(data, *receipts, signers=(), kept=()):
    """The Python verifier's report. But for `rules`, the JavaScript one must agree word for word."""
    report = verify(*export.scan(data), receipts, [VerifierKey.parse(key) for key in signers], kept)
    ours = json.loads(json.dumps(to_builtins(report)))
    theirs = in_javascript(data, receipts=receipts, signers=signers, checkpoints=kept)
    for field in ("combat", "ruleset", "view", "events", "withheld", "head", "has_checkpoint"):
        assert theirs[field] == ours[field]
    del ours["checks"]["rules"], theirs["checks"]["rules"]
    assert _comparable(theirs["checks"]) == _comparable(ours["checks"])
    assert theirs["sound"] == all(check["status"] != "failed" for check in ours["checks"].values())
    if theirs["sound"]:
        kinds = [it["kind"] for it in theirs["interventions"]]
        lists = {
            "undo": "undos",
            "correction": "corrections",
            "table_dice": "table_dice",
            "undone_roll": "undone_rolls",
        }
        assert {kind: kinds.count(kind) for kind in lists} == {
            kind: len(ours[name]) for kind, name in lists.items()
        }
    return report


def _comparable(checks):
    """Each language prints a wrong value, and says why an expression does not fit, in its own way."""
    fault = checks["dice"]["fault"]
    if fault and any(
        words in fault["why"] for words in ("is not a roll of", "but its dice give", "has the success")
    ):
        return checks | {"dice": (fault["seq"], fault["why"].split()[:5])}
    return checks
