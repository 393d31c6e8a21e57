"""Pictures and plots as plain data, from which the dashboard, a notebook and a paper all draw."""
