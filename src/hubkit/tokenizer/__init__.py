"""Training tokenizers and encoding corpora."""
