"""Accessibility on Linux: AT-SPI, spoken directly over D-Bus."""
