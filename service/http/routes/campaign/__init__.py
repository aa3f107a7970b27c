"""The routes of campaigns."""
