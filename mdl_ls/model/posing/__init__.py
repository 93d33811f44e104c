"""Playing a model: tracks to values, values to matrices, matrices to vertices and boxes."""
