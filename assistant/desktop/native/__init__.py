"""What the Windows and macOS back ends share. Nothing here calls a platform."""
