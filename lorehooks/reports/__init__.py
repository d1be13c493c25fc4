"""Renderings of a Report. They hold no rules."""
