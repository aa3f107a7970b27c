"""Rosters: a campaign's characters and creatures as the rows of a spreadsheet."""
