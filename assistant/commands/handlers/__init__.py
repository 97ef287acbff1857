"""What each command does. A `do = "module.function"` in sentences/ names a function here."""
