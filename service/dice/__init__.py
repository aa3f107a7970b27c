"""The odds of dice expressions. Costly ones are worked out in a process of their own."""
