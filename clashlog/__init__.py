"""The public Python of Clashlog. Every other package of this distribution is private and may change."""
