"""Tier 2: what worked before, or was taught, done again with new values."""
