"""Operate: a voice-driven desktop assistant that runs wholly on your machine."""
