"""The `Prefer: return=minimal` header of RFC 7240."""

import re

from litestar import Response
from msgspec import UNSET, structs

from service.http.answers import Answer, encode_answer
from service.http.call import Call
from service.http.routes.campaign.answers import CampaignAnswer

MINIMAL = "return=minimal"
SHORTENED = (Answer, CampaignAnswer)

_MINIMAL = re.compile(rb'(^|,)\s*return\s*=\s*"?minimal"?\s*($|[,;])', re.IGNORECASE)


def as_preferred(result: object, call: Call, status: int) -> object:
    """What a route returned, or a command's answer without `state` and `events` if the caller asks so."""
    if b"prefer" not in call.headers or not isinstance(result, SHORTENED):
        return result
    if not any(name == b"prefer" and _MINIMAL.search(value) for name, value in call.scope["headers"]):
        return result
    body = encode_answer(structs.replace(result, state=UNSET, events=UNSET))
    return Response(body, status_code=status, headers={"Preference-Applied": MINIMAL})
