"""A laptop lab for small simulated creatures. The public names are listed in `__init__.pyi`.

Each is imported when it is first used, so a command pays only for what it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
