"""One module for each command, with `add_options(parser)` and `run(options)`."""
