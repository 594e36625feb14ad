"""A file for each architecture, what kind a model is, and the one loader."""
