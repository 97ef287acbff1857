"""What is on the screen, and where."""
