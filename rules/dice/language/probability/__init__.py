"""Exact odds of dice expressions."""
