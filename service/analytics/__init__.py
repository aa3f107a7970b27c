"""Analytics with I/O: where logs come from, the files that tables go to, and the questions put to them."""
