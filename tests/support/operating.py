"""Running the product as a user does."""
