"""The API reference at /docs: Swagger UI, from our own copy."""

from pathlib import Path

from service.http.files import files_under, serve_files

FOLDER = Path(__file__).parents[2] / "reference"
PAGE = FOLDER / "index.html"
# Unlike the table page's, it cannot require Trusted Types: Swagger UI turns Markdown into markup.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

ASSETS = {path: file for path, file in files_under("/docs", FOLDER).items() if file != PAGE}

serve_files({"/docs": PAGE, **ASSETS}, {"Content-Security-Policy": POLICY})
