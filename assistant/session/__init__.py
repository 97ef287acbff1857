"""One queue of objectives, the choice of tier, one event stream and stop."""
