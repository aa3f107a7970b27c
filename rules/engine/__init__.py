"""The course of a fight in any game. Start reading at `decide.py`."""
