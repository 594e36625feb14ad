"""What only a person knows."""

from typing import Literal

from pydantic import Field

from hubkit.core.settings import Settings

LICENSE_LINK = r"https?://[^\s<>\\]+"


class About(Settings):
    """Whatever is unanswered stays out of the card."""

    title: str | None = Field(None, description="The name that the card shows.")
    purpose: str | None = Field(None, description="What it is for.")
    authors: list[str] = Field([], description="Who made it.")
    consent: str | None = Field(None, description="How the writers agreed to this use of their texts.")
    known_gaps: str | None = Field(None, description="What it leaves out or gets wrong.")
    funders: list[str] = Field([], description="Who paid for it.")
    contact: str | None = Field(None, description="Where to report a problem or ask for a text's removal.")
    citation: str | None = Field(None, description="How to cite it, as BibTeX; made from the rest if left out.")
    hub_task: Literal["translation", "summarization", ""] | None = Field(
        None, description="For parallel text, or a model tuned on it: what the targets are."
    )
    example: str | None = Field(None, description="A text for the model to read in the card's code.")
    license_name: str | None = Field(None, description="The name of a licence that has no Hub id (`other`).")
    license_link: str | None = Field(
        None, pattern=f"^({LICENSE_LINK})?$", description="The web address of that licence's text."
    )
    region: str | None = Field(None, description="Where the model was trained.")
    carbon_intensity: float | None = Field(None, ge=0, description="Grams of CO2 a kWh of the electricity used.")
