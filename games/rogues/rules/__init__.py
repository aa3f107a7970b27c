"""The rules of RogueS, under the ids of `book.toml`. Start reading at `rounds.py`."""
