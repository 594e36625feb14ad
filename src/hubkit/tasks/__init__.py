"""Downstream tasks, a file for each, and fine-tuning a model on them."""
