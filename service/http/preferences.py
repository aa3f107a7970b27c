"""The `Prefer: return=minimal` header of RFC 7240."""

import re

from msgspec import UNSET, structs

from service.http.answers import Answer
from service.http.call import Call
from service.http.routes.campaign.answers import CampaignAnswer

MINIMAL = "return=minimal"
SHORTENED = (Answer, CampaignAnswer)

Headers = list[tuple[bytes, bytes]]

_MINIMAL = re.compile(rb'(^|,)\s*return\s*=\s*"?minimal"?\s*($|[,;])', re.IGNORECASE)


def as_preferred(result: object, call: Call) -> tuple[object, Headers]:
    """What a route returned, and headers to add. If asked, a command's answer loses `state` and `events`."""
    if b"prefer" not in call.headers or not isinstance(result, SHORTENED):
        return result, []
    if not any(name == b"prefer" and _MINIMAL.search(value) for name, value in call.scope["headers"]):
        return result, []
    return structs.replace(result, state=UNSET, events=UNSET), [(b"preference-applied", MINIMAL.encode())]
