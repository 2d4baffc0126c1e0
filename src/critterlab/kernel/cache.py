"""Machine code kept between commands, since compiling is most of a short one's time."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

_CHECKSUM_BYTES = sha256().digest_size


class CachedCode:
    """One file in the user's cache folder, named by all that decides the code."""

    def __init__(self, *ingredients: object) -> None:
        from platformdirs import user_cache_path

        folder = Path(os.environ.get("CRITTERLAB_CACHE") or user_cache_path("critterlab"))
        self._path = folder / f"{sha256(repr(ingredients).encode()).hexdigest()}.kernel"

    def read(self) -> bytes | None:
        """None if it is missing, or damaged, as it is while another process writes it."""
        with suppress(OSError):
            data = self._path.read_bytes()
            checksum, code = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
            if checksum == sha256(code).digest():
                return code
        return None

    def write(self, code: bytes) -> None:
        with suppress(OSError):  # with nowhere to keep it, the next command compiles again
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.write_bytes(sha256(code).digest() + code)
