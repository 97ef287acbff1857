"""Files, the shell and its sandbox."""
