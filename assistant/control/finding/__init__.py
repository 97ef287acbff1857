"""Finding a target as a person means it."""
