"""What each stage records in a manifest, and cards read from it."""
