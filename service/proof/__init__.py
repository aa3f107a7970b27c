"""The service's signing keys, and the checkpoints that it signs with them."""
