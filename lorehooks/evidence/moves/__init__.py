"""Where deleted code went, looking only at what the same change added."""
