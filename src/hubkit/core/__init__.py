"""What every stage shares: artifacts and their manifests, settings, errors, progress and translation."""
