"""Full-text search on the database's own engine."""
