"""Print the service's OpenAPI document, with no server running."""

import json

from service.http.openapi import document

print(json.dumps(document()))
