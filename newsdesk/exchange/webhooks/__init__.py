"""Webhooks: `outbox` turns the event log into deliveries, and `sending` sends them."""
