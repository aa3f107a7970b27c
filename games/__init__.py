"""The games that come with Clashlog. Each is a plug-in: nothing imports it by name."""
