"""The rules of Malleus, under the ids of `book.toml`. Start reading at `resolving/order.py`."""
