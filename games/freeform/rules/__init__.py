"""The rules of Freeform, which cite `book.toml` by id."""
