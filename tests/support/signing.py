"""Signing an export as a service would, and verifying one against a signer."""

from events.signing.checkpoint import Checkpoint
from events.signing.note import SigningKey
from tests.support.fights import Forgery
from tests.support.javascript import verified

SERVICE, ANOTHER = SigningKey("clashlog", bytes(range(32))), SigningKey("clashlog", bytes(32))


def checkpoint(data, by=SERVICE, **changes):
    header = Forgery(data).header
    text = Checkpoint(header["combat"], header["events"], header["head"], "2026-01-01T00:00:00.000Z")
    return by.sign(str(text._replace(**changes)))


def with_checkpoint(data, note):
    log = Forgery(data)
    log.header["checkpoint"] = note
    return log.as_edited()


def signed(data, by=SERVICE, **changes):
    return with_checkpoint(data, checkpoint(data, by, **changes))


def signature_of(data, *signers, kept=()):
    """The verdict `signature`, on which both verifiers agree."""
    keys = [str(signer) for signer in signers or [SERVICE.verifier]]
    return verified(data, signers=keys, kept=kept).checks.signature
