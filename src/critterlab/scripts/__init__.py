"""Users' own Python: kept as text, run only if trusted, and pointed at when it goes wrong."""
