"""Measuring a model: held-out text, probes, tasks, gates and comparisons."""
