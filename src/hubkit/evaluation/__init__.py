"""What a model knows, and what it has picked up."""
