"""Reading dice expressions: from typed text to a tree."""
