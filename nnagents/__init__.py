"""Neural networks as agent-based models. Names load when first used, so that --help need not wait for Mesa."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)  # they are listed in __init__.pyi
