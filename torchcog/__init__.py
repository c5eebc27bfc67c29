"""Cognate sets and part-of-speech tags for languages without annotated data.

The public names are listed in `__init__.pyi`, where type checkers find them. Each is imported on first use,
so that the command line can answer before PyTorch has loaded.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
