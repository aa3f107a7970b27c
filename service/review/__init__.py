"""Looking back over a stored combat, and putting it right."""
