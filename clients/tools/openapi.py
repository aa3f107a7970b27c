"""Print the service's OpenAPI document, with no server running."""

import json

from service.http.openapi.document import document

print(json.dumps(document()))
