"""Exact odds of contests that were fought, and of declarations that are being considered."""
