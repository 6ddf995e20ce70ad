"""Claims, decisions and auto-filing."""
