"""One training loop, and the models and batches that go through it."""
