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
        etag = f'"{sha256(file.read_bytes()).hexdigest()[:20]}"'
        _add_route(path, file, {**_HEADERS, **headers, "ETag": etag})


def _add_route(path: str, file: Path, fixed_headers: dict[str, str]) -> None:
    @route("GET", path, Access.PUBLIC, media_type=MEDIA_TYPES[file.suffix], documented=False)
    async def get_file(call: Call) -> Response[bytes]:
        # After a last slash, a page's relative addresses would lead astray.
        if file.suffix == ".html" and path != "/" and call.scope["raw_path"].endswith(b"/"):
            return Response(b"", status_code=308, headers={"Location": f"../{path.rpartition('/')[2]}"})
        headers = _framed(fixed_headers, call.services.settings.frame_ancestors)
        # A proxy that compresses makes a tag weak, and it still names the same file.
        held = {tag.strip().removeprefix("W/") for tag in (call.header("If-None-Match") or "").split(",")}
        if held & {headers["ETag"], "*"}:
            return Response(b"", status_code=304, headers=headers)
        return File(file, filename=file.name, content_disposition_type="inline", headers=headers)


def _framed(headers: dict[str, str], ancestors: Sequence[str]) -> dict[str, str]:
    """The headers, with a policy that forbids all frames opened to these ancestors."""
    allowed = " ".join(ancestors) or "'none'"
    policy = headers.get(_POLICY, "").replace("frame-ancestors 'none'", f"frame-ancestors {allowed}")
    return headers | {_POLICY: policy} if policy else headers
