"""Cards, rendered from manifests."""
