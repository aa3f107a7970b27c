"""Signed notes against their published examples, and each way of getting round a checkpoint."""

import gzip
from base64 import b64decode

import pytest

from events.refusal import Malformed
from events.signing.checkpoint import Restore
from events.signing.note import BadNote, SigningKey, VerifierKey, open_note
from tests.support.fights import Forgery, eventful
from tests.support.javascript import verified
from tests.support.service import ROOT
from tests.support.signing import ANOTHER, SERVICE, checkpoint, signature_of, signed, with_checkpoint

# The example in https://c2sp.org/signed-note
C2SP_KEY = "example.com/foo+530d903a+AekyeRrm56hApGFkyQR4ZCbV54Id2LKaANYcrnKv3U2k"
C2SP_NOTE = (
    "This is an example message.\n\n— example.com/foo "
    "Uw2QOkn8srV1yJGh2VYRlL1Tnagv1YEq6TfXppzi2ONncAlTgK7Ztg1ERYNZXsYjOBH3mFXmRKuwHjG1Yu72IneyaQM=\n"
)


@pytest.fixture(scope="module")
def data():
    return eventful("malleus").export()


def test_the_specifications_example_opens_until_it_is_changed(data):
    key = VerifierKey.parse(f' "{C2SP_KEY}"\n')
    assert open_note(C2SP_NOTE, [key]) == "This is an example message.\n"
    with pytest.raises(BadNote):
        open_note(C2SP_NOTE.replace("an example", "no example"), [key])
    assert "a signed note of something else" in signature_of(with_checkpoint(data, C2SP_NOTE), key).summary


def test_signing_gives_the_example_of_gos_note_package():
    key = SigningKey("PeterNeumann", b64decode("AYEKFALVFGyNhPJEMzD1QIDr+Y7hfZx09iUvxdXHKDFz")[1:])
    assert str(key.verifier) == "PeterNeumann+c74f20a3+ARpc2QcUPDhMQegwxbzhKqiBfsVkmqq/LDE4izWy10TW"
    text = "If you think cryptography is the answer to your problem,\n"
    text += "then you don't know what your problem is.\n"
    signature = "x08go/ZJkuBS9UG/SffcvIAQxVBtiFupLLr8pAcElZInNIuGUgYN1FFYC2pZSNXgKvqfqdngotpRZb6KE6RyyBwJnAM="
    assert key.sign(text) == f"{text}\n— PeterNeumann {signature}\n"


@pytest.mark.parametrize("text", ["", C2SP_KEY[:-1], C2SP_KEY[:-1] + "l", C2SP_KEY.replace("foo", "bar")])
def test_a_key_that_was_copied_wrongly_is_refused(text):
    with pytest.raises(Malformed):
        VerifierKey.parse(text)


def test_a_seats_log_has_the_same_signature_as_the_full_one(data):
    fight = eventful("malleus")
    for log in (data, fight.export(fight.spectator)):
        verdict = signature_of(with_checkpoint(log, checkpoint(data)), ANOTHER.verifier, SERVICE.verifier)
        assert (verdict.status, verdict.limits) == ("passed", ())


def test_a_witnesss_signature_is_ignored_and_so_is_a_line_from_a_later_release(data):
    text = checkpoint(data).partition("\n\n")[0] + "\nsomething new\n"
    note = ANOTHER.sign(text) + SERVICE.sign(text).rpartition("\n\n")[2]
    assert signature_of(with_checkpoint(data, note)).status == "passed"


def with_a_changed_byte(data):
    return Forgery(data.replace(b"Wrong target", b"Wrong tarmet"))


def cut(data):
    log = Forgery(data)
    del log.lines[log.events("commanded")[-2]["seq"] - 1 :]
    return log


def with_the_note_made_to_fit(data):
    log = with_a_changed_byte(signed(data))
    head = log.header["head"]
    return with_checkpoint(log.rechained(), log.header["checkpoint"].replace(head, log.header["head"]))


@pytest.mark.parametrize(
    ("forge", "why"),
    [
        (lambda data: with_a_changed_byte(signed(data)).as_edited(), "chain is broken"),
        (lambda data: with_a_changed_byte(signed(data)).rechained(), "not the one that was signed"),
        (with_the_note_made_to_fit, "does not match its signature"),
        (lambda data: cut(signed(data)).as_edited(), "chain is broken"),
        (lambda data: cut(signed(data)).rechained(), "cut off"),
        (lambda data: cut(data).rechained(), "unsigned"),
        (lambda data: with_checkpoint(data, checkpoint(cut(data).rechained())), "added to"),
        (lambda data: signed(data, ANOTHER), "signed by another key"),
        (lambda data: signed(data, combat="f" * 20), "of another combat"),
        (lambda data: with_checkpoint(data, checkpoint(data)[:-1]), "not a signed note"),
        (lambda data: with_checkpoint(data, checkpoint(data)[:-9] + "\n"), "does not match its signature"),
        (lambda data: with_checkpoint(data, "\x1b" + checkpoint(data)), "not a signed note"),
        (lambda data: with_checkpoint(data, "Trust me.\n\n\n"), "not a signed note"),
    ],
)
def test_a_log_that_the_signer_did_not_sign_fails(data, forge, why):
    verdict = signature_of(forge(data))
    assert (verdict.status, why in verdict.summary) == ("failed", True), verdict


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({}, "proves that it rewrote the log"),
        ({"restores": (Restore(5, "2026-02-01T00:00:00Z"),)}, "went back to a backup"),
        ({"opened": "2026-02-01T00:00:00Z"}, "erased that combat"),
    ],
)
def test_two_checkpoints_that_conflict_are_named(data, changes, why):
    rewritten = signed(with_a_changed_byte(data).rechained(), **changes)
    assert signature_of(rewritten).status == "passed"
    verdict = signature_of(rewritten, kept=[checkpoint(cut(data).rechained())])
    assert (verdict.status, why in verdict.summary) == ("failed", True), verdict


def test_a_kept_checkpoint_vouches_as_far_as_it_goes(data):
    short = cut(data).rechained()
    assert signature_of(signed(data), kept=[checkpoint(short)]).status == "passed"
    assert signature_of(data, kept=[checkpoint(short)]).status == "partial"
    assert "ends before it" in signature_of(signed(short), kept=[checkpoint(data)]).summary


def test_an_export_of_the_first_release_verifies_as_unsigned():
    data = gzip.decompress((ROOT / "tests/formats/0.1.0/exports/malleus-closed.jsonl.gz").read_bytes())
    report = verified(data)
    assert (report.sound, report.has_checkpoint, report.checks.signature) == (True, False, None)
    assert "unsigned" in signature_of(data).summary
