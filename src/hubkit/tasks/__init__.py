"""Downstream tasks: fine-tune an encoder, measure it, and use it."""
