"""Tier 3: open goals, through a vision-language model that sees, thinks, acts and is checked."""
