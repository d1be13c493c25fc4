"""Whole-process speed, as ratios from one run: `python -m benchmarks`."""
