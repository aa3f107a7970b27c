"""How a locked phase is played out."""
