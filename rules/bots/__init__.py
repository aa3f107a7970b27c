"""Fighters who declare without a person: bots and standing orders."""
