"""The two-level category tree."""
