"""An exported fight as a report to read or to post: terminal text, Markdown or one HTML page."""
