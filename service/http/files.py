"""Static files: the table page, the API reference, the JS client and the Owlbear Rodeo extension."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from litestar import Response
from litestar.response import File

from service.http.call import Call
from service.http.routing import Access, route

# Stated here, since `mimetypes` goes by the host's own tables and a browser runs no script of a wrong type.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_POLICY = "Content-Security-Policy"
_HEADERS = {
    "Cache-Control": "no-cache",  # always revalidated, so that an upgrade never mixes old modules with new
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def files_under(prefix: str, folder: Path) -> dict[str, Path]:
    """A folder's files of the known media types, by their URL paths under `prefix`."""
    files = (file for file in sorted(folder.rglob("*")) if file.suffix in MEDIA_TYPES)
    return {f"{prefix}/{file.relative_to(folder).as_posix()}": file for file in files}


def serve_files(files: Mapping[str, Path], headers: Mapping[str, str]) -> None:
    """Give each file a public route of its own, so that no part of a request ever names a file."""
    for path, file in files.items():
        _add_route(path, file, _headers_for(file.read_bytes(), headers))


def as_file(call: Call, content: bytes, headers: Mapping[str, str]) -> Response[bytes]:
    """An answer with content that is made for this service, and cached as its files are."""
    tagged = _headers_for(content, headers)
    return _unchanged(call, tagged) or Response(content, headers=tagged)


def _headers_for(content: bytes, headers: Mapping[str, str]) -> dict[str, str]:
    return {**_HEADERS, **headers, "ETag": f'"{sha256(content).hexdigest()[:20]}"'}


def _unchanged(call: Call, headers: dict[str, str]) -> Response[bytes] | None:
    """A 304, if the caller holds the content that has these headers."""
    # A proxy that compresses makes a tag weak, and it still names the same file.
    held = {tag.strip().removeprefix("W/") for tag in (call.header("If-None-Match") or "").split(",")}
    return Response(b"", status_code=304, headers=headers) if held & {headers["ETag"], "*"} else None


def _add_route(path: str, file: Path, fixed_headers: dict[str, str]) -> None:
    @route("GET", path, Access.PUBLIC, media_type=MEDIA_TYPES[file.suffix], documented=False)
    async def get_file(call: Call) -> Response[bytes]:
        # After a last slash, a page's relative addresses would lead astray.
        if file.suffix == ".html" and path != "/" and call.scope["raw_path"].endswith(b"/"):
            return Response(b"", status_code=308, headers={"Location": f"../{path.rpartition('/')[2]}"})
        headers = _framed(fixed_headers, call.services.settings.frame_ancestors)
        if unchanged := _unchanged(call, headers):
            return unchanged
        return File(file, filename=file.name, content_disposition_type="inline", headers=headers)


def _framed(headers: dict[str, str], ancestors: Sequence[str]) -> dict[str, str]:
    """The headers, with a policy that forbids all frames opened to these ancestors."""
    allowed = " ".join(ancestors) or "'none'"
    policy = headers.get(_POLICY, "").replace("frame-ancestors 'none'", f"frame-ancestors {allowed}")
    return headers | {_POLICY: policy} if policy else headers
