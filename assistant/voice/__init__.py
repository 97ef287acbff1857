"""Hearing and speaking: sound devices, speech detection, Whisper and Piper."""
