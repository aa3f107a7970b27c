"""The JS client, the verifier and the Owlbear Rodeo extension, as files."""

from pathlib import Path

from service.http.files import files_under, serve_files

CLIENTS = Path(__file__).parents[3] / "clients"
HEADERS = {
    # They hold nothing private, and other sites load them: Owlbear reads the manifest from its own pages.
    "Access-Control-Allow-Origin": "*",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; object-src 'none'",
}

serve_files(
    {
        "/clashlog.js": CLIENTS / "js/clashlog.js",
        **files_under("/verifier", CLIENTS / "js/verifier"),
        "/owlbear": CLIENTS / "owlbear/manifest.json",
        **files_under("/owlbear", CLIENTS / "owlbear"),
    },
    HEADERS,
)
# The page states its own policy, which then holds for a saved copy too.
serve_files({"/verify.html": CLIENTS / "verify/verify.html"}, {})
