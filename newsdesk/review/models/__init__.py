from newsdesk.review.models.decisions import Decision, Filing, Method

__all__ = ["Decision", "Filing", "Method"]
