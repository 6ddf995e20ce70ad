"""Desks, people and their roles, background jobs and the event log."""
