"""The `Prefer: return=minimal` header of RFC 7240."""

import re

import msgspec
from litestar import Response

from service.http.answers import Answer
from service.http.call import Call
from service.http.routes.campaign.answers import CampaignAnswer

_MINIMAL = re.compile(rb'(^|,)\s*return\s*=\s*"?minimal"?\s*($|[,;])', re.IGNORECASE)


def as_preferred(result: object, call: Call, status: int) -> object:
    """What a route returned, or a command's answer without `state` and `events` if the caller asks so."""
    if b"prefer" not in call.headers or not isinstance(result, Answer | CampaignAnswer):
        return result
    if not any(name == b"prefer" and _MINIMAL.search(value) for name, value in call.scope["headers"]):
        return result
    fields = msgspec.to_builtins(result)
    del fields["state"], fields["events"]
    return Response(fields, status_code=status, headers={"Preference-Applied": "return=minimal"})
