"""Reading text from pixels, at the cost of what changed."""
