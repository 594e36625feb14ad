"""A community that runs itself from a GitHub repository."""
