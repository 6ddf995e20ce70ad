"""The addresses of the API. Each is a thin call to a service."""
