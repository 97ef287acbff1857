"""The Windows back end."""
