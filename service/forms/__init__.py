"""What an editor needs to know of a game's sheets and options."""
