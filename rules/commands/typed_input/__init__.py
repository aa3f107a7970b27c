"""Reading what people type into a command: names, sheets, copies and house rules, and warnings on it."""
