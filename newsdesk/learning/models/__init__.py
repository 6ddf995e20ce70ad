from newsdesk.learning.models.plans import Frequency, Plan
from newsdesk.learning.models.reports import CategoryReport, Doubt, Reaffirmation, Report
from newsdesk.learning.models.tallies import CategoryTally, DayTally, QueueLength, TallyCursor

__all__ = [
    "CategoryReport", "CategoryTally", "DayTally", "Doubt", "Frequency", "Plan", "QueueLength", "Reaffirmation",
    "Report", "TallyCursor",
]  # fmt: skip
