"""Cutting a multilingual model down to the tokens of one language."""
