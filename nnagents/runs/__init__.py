"""What happens to a network over time, and how it is measured and stopped."""
