"""Playing part of a log again with something changed: what-ifs and amendments."""
