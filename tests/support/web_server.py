"""A web server on this machine that serves a folder with ranges and ETags, and misbehaves on request."""

import contextlib
import functools
import http.server
import io
import os
import re
import threading


class Handler(http.server.SimpleHTTPRequestHandler):
    """Treats each request as the server's `fault(handler)` says: an HTTP status, a fault's name, or None."""

    def log_message(self, *arguments):
        pass

    def send_head(self):
        self.server.requests.append(self.path)
        fault = self.server.fault(self)
        if isinstance(fault, int):
            return self.send_error(fault)
        if fault == "stalls":
            self.server.ending.wait()
            return None
        path = self.translate_path(self.path)
        if not os.path.isfile(path):
            return super().send_head()
        with open(path, "rb") as stream:
            data = stream.read()
        size = len(data)
        wanted = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        if wanted and fault != "ignores ranges":
            start = int(wanted[1]) + 1 if fault == "sends another range" else int(wanted[1])
            data = data[start:][: int(wanted[2]) + 1 - int(wanted[1])]
            data = data[:-1] if fault == "sends too little" else data
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {start}-{start + len(data) - 1}/{size}")
            self.server.sent += len(data)
        else:
            self.send_response(200)
        self.send_header(self.server.mark, f'"{os.stat(path).st_mtime_ns}"')
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return io.BytesIO(data[:-1] if fault == "hangs up" else data)


@contextlib.contextmanager
def web_server(folder):
    """Gives the server. It has a `url`, and records its `requests` and the bytes that it `sent` as ranges."""
    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=str(folder))
    ) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.fault, server.mark, server.requests, server.sent = lambda handler: None, "ETag", [], 0
        server.ending = threading.Event()
        server.handle_error = lambda *arguments: None  # A client may hang up on a body that it does not want.
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.ending.set()
            server.shutdown()
