"""What X11 and Wayland desktops share: desktop entries, key symbols, fonts and the session bus."""
