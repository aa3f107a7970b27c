"""The JS client and the Owlbear Rodeo extension, as files."""

from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath

from litestar import Response

from events.refusal import Missing
from service.http.call import Call
from service.http.routing import Access, route

_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_HEADERS = {
    # They hold nothing private, and other sites load them: Owlbear reads the manifest from its own pages.
    "Access-Control-Allow-Origin": "*",
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; object-src 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@route("GET", "/clashlog.js", Access.PUBLIC, documented=False)
async def get_client(call: Call) -> Response[bytes]:
    return _file(call, "js", "clashlog.js")


@route("GET", "/owlbear", Access.PUBLIC, documented=False)
async def get_extension(call: Call) -> Response[bytes]:
    return _file(call, "owlbear", "manifest.json")


@route("GET", "/owlbear/{name}", Access.PUBLIC, documented=False)
async def get_extension_file(call: Call) -> Response[bytes]:
    return _file(call, "owlbear", call.path["name"])


@route("GET", "/owlbear/vendor/{name}", Access.PUBLIC, documented=False)
async def get_sdk_file(call: Call) -> Response[bytes]:
    return _file(call, "owlbear/vendor", call.path["name"])


def _file(call: Call, folder: str, name: str) -> Response[bytes]:
    if name not in _contents(folder):
        raise Missing("not_found", "The extension has no such file. It starts at /owlbear/manifest.json.")
    content, tag = _contents(folder)[name]
    headers = _HEADERS | {"ETag": tag}
    status, body = (304, b"") if call.header("If-None-Match") == tag else (200, content)
    return Response(body, status_code=status, media_type=_MEDIA_TYPES[PurePath(name).suffix], headers=headers)


@cache
def _contents(folder: str) -> dict[str, tuple[bytes, str]]:
    """A request only ever picks from this list, so no name of its own reaches the file system."""
    served = [
        file
        for file in files("clients").joinpath(folder).iterdir()
        if PurePath(file.name).suffix in _MEDIA_TYPES
    ]
    contents = {file.name: file.read_bytes() for file in served}
    return {name: (content, f'"{sha256(content).hexdigest()[:16]}"') for name, content in contents.items()}
