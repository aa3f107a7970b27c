"""Signed notes with Ed25519, and their keys as text, as https://c2sp.org/signed-note specifies them."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from events.refusal import Malformed

MAX_CHARACTERS = 100_000  # room for the 16 post-quantum signatures that a verifier must put up with

_ED25519 = b"\x01"
_KEY = re.compile(r"(?P<name>[^\s+]+)\+[0-9a-f]{8}\+(?P<bytes>[A-Za-z0-9+/]{44})")
_BASE64 = r"(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"
_SIGNATURE = re.compile(rf"— (?P<name>[^\s+]+) (?P<bytes>{_BASE64})")
_NOT_TEXT = re.compile(r"[\x00-\x09\x0b-\x1f\ud800-\udfff]")


class BadNote(Exception):
    """A note cannot be trusted. The message completes a sentence that begins "The note"."""


class VerifierKey(NamedTuple):
    """A public key with its name. As text it is `NAME+ID+KEY`."""

    name: str
    public: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        """A key as typed or pasted. Its id must fit, which catches a slip in copying it."""
        text = text.strip().strip("\"'")
        if found := _KEY.fullmatch(text):
            key = cls(found["name"], b64decode(found["bytes"])[1:])
            if str(key) == text:
                return key
        raise Malformed("malformed", "A signer is a whole `key` from /v1/signing-keys: NAME+ID+KEY.")

    @property
    def id(self) -> bytes:
        return sha256(f"{self.name}\n".encode(errors="replace") + _ED25519 + self.public).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64encode(_ED25519 + self.public).decode()}"


class SigningKey:
    """A private key, which is 32 random bytes, with its name."""

    def __init__(self, name: str, seed: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(seed)
        self.verifier = VerifierKey(name, self._private.public_key().public_bytes_raw())

    def sign(self, text: str) -> str:
        """The signed note of a text that ends in a newline."""
        signature = self.verifier.id + self._private.sign(text.encode())
        return f"{text}\n— {self.verifier.name} {b64encode(signature).decode()}\n"


def unverified_text(note: str) -> str:
    """What a well-formed note says, whoever signed it."""
    return _split(note)[0]


def open_note(note: str, trusted: Iterable[VerifierKey]) -> str:
    """The text of a note that a trusted key signed. Signatures by other keys are ignored."""
    text, signatures = _split(note)
    known = {(key.name, key.id): key for key in trusted}
    ours = [(known[name, it[:4]], it[4:]) for name, it in signatures if (name, it[:4]) in known]
    if not ours:
        name, signature = signatures[0]
        raise BadNote(f"is signed by another key, {name:.60}+{signature[:4].hex()}.")
    try:
        for key, signature in ours:
            Ed25519PublicKey.from_public_bytes(key.public).verify(signature, text.encode())
    except InvalidSignature:
        raise BadNote("does not match its signature; it was changed after it was signed.") from None
    return text


def _split(note: str) -> tuple[str, list[tuple[str, bytes]]]:
    if len(note) <= MAX_CHARACTERS and note.endswith("\n") and not _NOT_TEXT.search(note):
        text, blank_line, rest = note[:-1].rpartition("\n\n")
        lines = [_SIGNATURE.fullmatch(line) for line in rest.split("\n")]
        if blank_line and all(lines):
            return f"{text}\n", [(line["name"], b64decode(line["bytes"])) for line in lines if line]
    raise BadNote("is not a signed note.")
