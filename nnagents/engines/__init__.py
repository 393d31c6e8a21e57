"""What gets examples through a network: the agents themselves, or a recording of them."""
