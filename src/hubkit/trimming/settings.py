"""The settings of `hubkit trim`."""

from pydantic import Field

from hubkit.core.settings import Count, Settings


class TrimSettings(Settings):
    min_count: int = Field(2, ge=1, description="How often the train split must use a token for it to be kept.")
    vocab_size: Count | None = Field(None, description="The most tokens to keep, as in 30k; the rarest go first.")
