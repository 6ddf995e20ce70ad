from newsdesk.learning.models.plans import Frequency, Plan
from newsdesk.learning.models.reports import CategoryReport, Doubt, Reaffirmation, Report
from newsdesk.learning.models.tallies import CategoryTally, DayTally, QueueLength, TallyCursor
from newsdesk.learning.models.tunings import Tuning, TuningStep

__all__ = [
    "CategoryReport", "CategoryTally", "DayTally", "Doubt", "Frequency", "Plan", "QueueLength", "Reaffirmation",
    "Report", "TallyCursor", "Tuning", "TuningStep",
]  # fmt: skip
