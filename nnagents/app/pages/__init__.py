"""The pages, which lay out widgets for the state and decide nothing."""
