"""Training, promotion, reports and tuning."""
