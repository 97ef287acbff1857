"""The Wayland back ends: wlroots protocols on sway and Hyprland, desktop portals on GNOME and KDE."""
