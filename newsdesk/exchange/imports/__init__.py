"""Bringing files of articles into a desk, and taking them out again if that was a mistake."""
