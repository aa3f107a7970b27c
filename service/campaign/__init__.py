"""Keeping a campaign and its fights in step.

Each has a log of its own, in a cluster slot of its own, so no write covers both. Each step here writes one
log, and whoever comes next finishes what a crash left undone.
"""
