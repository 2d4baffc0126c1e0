"""Serves a site from memory to this machine alone, and builds it again when its runs change."""

import mimetypes
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from typing import NoReturn, Self
from urllib.parse import urlsplit

from critterlab.errors import CritterlabError
from critterlab.site.build import INDEX, Files

HOST = "127.0.0.1"
_TYPES = mimetypes.MimeTypes().types_map[True] | {".wasm": "application/wasm"}  # not the registry's
_IDLE_SHARE = 10  # it rests this many times as long as a build took, to leave a run its cores


class Server:
    def __init__(self, build: Callable[[], Files], stamp: Callable[[], str], port: int = 0) -> None:
        """`stamp` is cheap, and changes whenever `build` would give another site."""
        self._build, self._stamp = build, stamp
        self._built_from, self._files, self._rest_until = stamp(), build(), 0.0
        self._older: Files = {}
        self._building = threading.Lock()
        try:
            self._http = ThreadingHTTPServer((HOST, port), _handler(self._file))
        except OSError as error:
            raise CritterlabError(f"Port {port}: {error.strerror}. Try another --port.") from None
        self.url = f"http://{HOST}:{self._http.server_port}/"
        threading.Thread(target=self._http.serve_forever, args=(0.05,), daemon=True).start()

    def present(self, *, browser: bool, wait: bool) -> Self:
        print(f"Serving {self.url}{' (Ctrl-C stops)' if wait else ''}", file=sys.stderr, flush=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=(self.url,), daemon=True).start()
        if wait:
            with self:
                self.wait()
        return self

    def wait(self) -> NoReturn:
        """Until Ctrl-C."""
        while True:
            time.sleep(1)

    def close(self) -> None:
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _repr_html_(self) -> str:
        return f'<iframe src="{escape(self.url)}" width="100%" height="700"></iframe>'

    def _file(self, name: str) -> bytes | None:
        if name.endswith(".html"):
            self._refresh()
        return self._files.get(name, self._older.get(name))

    def _refresh(self) -> None:
        with self._building:
            started, stamp = time.monotonic(), self._stamp()
            if stamp == self._built_from or started < self._rest_until:
                return
            with suppress(CritterlabError):  # caught in mid-save: the next look will do
                self._older, self._files, self._built_from = self._files, self._build(), stamp
            self._rest_until = started + _IDLE_SHARE * (time.monotonic() - started)


def _handler(find: Callable[[str], bytes | None]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            # Another Host is a web page that has pointed its own name at this machine.
            if self.headers.get("Host", "").partition(":")[0] not in (HOST, "localhost"):
                return self.send_error(HTTPStatus.FORBIDDEN)
            name = urlsplit(self.path).path.removeprefix("/") or INDEX
            if (data := find(name)) is None:
                return self.send_error(HTTPStatus.NOT_FOUND)
            self.send_response(HTTPStatus.OK)
            content_type = _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Cache-Control", "no-cache")
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(data)
            return None

        def log_message(self, *_: object, **__: object) -> None:
            pass

    return Handler
