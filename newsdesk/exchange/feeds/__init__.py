"""Feeds that a desk follows: adding them, polling them, and fetching the pages behind their items."""
