"""Serving the dashboard, to this machine only."""
