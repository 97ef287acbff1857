"""Tier 1: sentences with one clear meaning, turned into actions without a model."""
