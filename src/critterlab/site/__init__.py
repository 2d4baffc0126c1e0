"""Runs as charts, pictures and static pages, and the server that shows them."""
