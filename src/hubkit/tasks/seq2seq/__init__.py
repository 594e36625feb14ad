"""Models that write a target for a text: translation, titles, summaries."""
