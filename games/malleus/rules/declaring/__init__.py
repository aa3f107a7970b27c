"""What a fighter may declare, and what it costs."""
