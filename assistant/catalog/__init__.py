"""Finding and fetching model files."""
