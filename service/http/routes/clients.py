"""The JS client, the verifier, the Owlbear Rodeo extension and the components that it shares, as files."""

from pathlib import Path

from litestar import Response

from service.http.call import Call
from service.http.files import as_file, files_under, serve_files
from service.http.routing import Access, route

CLIENTS = Path(__file__).parents[3] / "clients"
MANIFEST = CLIENTS / "owlbear/manifest.json"
_MANIFEST_TEXT = MANIFEST.read_text("utf-8")
HEADERS = {
    # They hold nothing private, and other sites load them: Owlbear reads the manifest from its own pages.
    "Access-Control-Allow-Origin": "*",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; object-src 'none'",
}

serve_files(
    {
        "/clashlog.js": CLIENTS / "js/clashlog.js",
        **files_under("/shared", CLIENTS / "shared"),
        **files_under("/verifier", CLIENTS / "js/verifier"),
        **{path: file for path, file in files_under("/owlbear", MANIFEST.parent).items() if file != MANIFEST},
    },
    HEADERS,
)
# The page states its own policy, which then holds for a saved copy too.
serve_files({"/verify.html": CLIENTS / "verify/verify.html"}, {})


@route("GET", "/owlbear", Access.PUBLIC, documented=False)
@route("GET", "/owlbear/manifest.json", Access.PUBLIC, documented=False)
async def get_manifest(call: Call) -> Response[bytes]:
    """The extension's manifest. Its addresses start at the origin, so they get the root path."""
    manifest = _MANIFEST_TEXT.replace('"/owlbear/', f'"{call.services.settings.root_path}/owlbear/')
    return as_file(call, manifest.encode(), HEADERS)
