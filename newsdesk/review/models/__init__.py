from newsdesk.review.models.auto_filing import AutoFiling, SpotCheck
from newsdesk.review.models.decisions import Decision, Filing, Method

__all__ = ["AutoFiling", "Decision", "Filing", "Method", "SpotCheck"]
