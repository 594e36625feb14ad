"""Using a model: score, fill-mask, predict, generate, zero-shot labels and embeddings."""
