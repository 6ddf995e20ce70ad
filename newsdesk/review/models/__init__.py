from newsdesk.review.models.auto_filing import AutoFiling, SpotCheck
from newsdesk.review.models.decisions import Decision, Filing, Method
from newsdesk.review.models.deferrals import Deferral
from newsdesk.review.models.ruled_out import RuledOut

__all__ = ["AutoFiling", "Decision", "Deferral", "Filing", "Method", "RuledOut", "SpotCheck"]
