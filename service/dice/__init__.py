"""The odds of dice expressions, worked out in a process of their own."""
