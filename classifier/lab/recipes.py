"""The settings that van Meeuwen's thesis (2013) varies, and a preset for its best."""

from dataclasses import dataclass
from typing import Literal

from classifier.settings import Settings

Reach = Literal["title", "500", "1000", "all"]

# Calendar words, verbs of reporting and wire furniture, which say nothing about a subject.
NEWS_BLOCKLIST = tuple(
    """monday tuesday wednesday thursday friday saturday sunday january february march april june july august
    september october november december today yesterday tomorrow week month year ago earlier later recent recently
    said say says told tell asked added announced according reported spokesman spokeswoman statement comment noted
    get got use used keep make made take took give gave come came going want need like know think see look
    new last next first second one two three many much several including also just still well
    reuter reuters afp nyse inc corp ltd copyright photo mr mrs ms""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Recipe:
    """Rules alone decide: one tree for each category on tf-idf, with Gini and balanced weights."""

    text: Reach
    """The title, and this many characters of the body."""
    title_weight: float
    features: int
    phrases: bool
    blocklist: bool
    source: Literal["none", "name", "smoothed"]
    smoothing: float
    chain_inputs: int
    structure: Literal["flat", "top-down", "stepwise"] = "flat"

    @property
    def tree_settings(self) -> Settings:
        return Settings(
            rules_only=True,
            tree_features=self.features,
            tree_criterion="gini",
            tree_balance=1,
            # The thesis prunes its trees to some 45 to 140 leaves. CART is held to a like size instead.
            tree_leaves=128,
            leaf_size=2,
            source=self.source,
        )


THESIS_BEST = Recipe(
    text="500",
    title_weight=4,
    features=80,
    phrases=False,
    blocklist=True,
    source="smoothed",
    smoothing=50,
    chain_inputs=10,
)
