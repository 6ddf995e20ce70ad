"""Model versions, the live model, and suggestions with their rules."""
