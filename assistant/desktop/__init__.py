"""The screen, windows, mouse and keyboard of one desktop."""
