"""Who is calling and what they may do: tokens, keys, tickets and rate limits."""
