"""What a seat may see of a state, and the shapes in which it is shown."""
