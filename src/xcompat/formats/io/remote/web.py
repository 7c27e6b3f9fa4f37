"""Reads from a web server.

fsspec supplies the session, with the user's settings. Its own methods are not used, because they hide a
response's status and ETag, call every failure a missing file, and download the whole file from a server
that ignores ranges.
"""

from __future__ import annotations

import asyncio
import os
import re
from html.parser import HTMLParser
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit

import aiohttp
import fsspec
import fsspec.asyn
import yarl

from xcompat.formats.io import names, pins
from xcompat.formats.io.remote import asking
from xcompat.formats.io.remote.asking import Entry, Failure, PassingFailure, Stalled

_ABSENT = (404, 410)
_NO_LISTING = (400, 401, 403, 404, 405, 410, 501)
_MOST_LISTING_BYTES = 64 << 20
_DOWNLOAD = "download it, and use that copy"


class _Response(NamedTuple):
    status: int
    headers: Any
    url: str
    """The address after any redirects."""
    body: bytes

    def entry(self) -> Entry:
        """Return what the headers say about the whole file."""
        is_part = self.status in (206, 416)
        size = re.search(
            r"(?:^|/)([0-9]+)$", self.headers.get("Content-Range" if is_part else "Content-Length", "")
        )
        # A proxy that could compress the file marks its ETag as weak.
        marks = {name: re.sub("^W/", "", self.headers.get(name, "")) for name in ("ETag", "Last-Modified")}
        return Entry(
            "file", int(size[1]) if size else None, {name: mark for name, mark in marks.items() if mark}
        )

    def failure(self) -> Failure:
        cause = f"the server answers with HTTP status {self.status}"
        if self.status not in asking.PASSING_STATUSES:
            return Failure(cause)
        pause = self.headers.get("Retry-After", "")
        return PassingFailure(cause, int(pause) if pause.isdecimal() else 0)


class WebPath:
    """An `http://` or `https://` address."""

    def __init__(self, url: str) -> None:
        self._url = url

    def entry(self) -> Entry | None:
        response = _request("HEAD", self._url)
        # A signed address is often good for GET alone.
        if response.status != 200 or (response.entry().size is None and not _is_folder(response.url)):
            response = _request("GET", self._url, "0-0")
        if response.status in _ABSENT:
            return None
        if response.status == 416:
            return response.entry()._replace(size=0)
        if response.status not in (200, 206):
            raise response.failure()
        return Entry("directory") if _is_folder(response.url) else response.entry()

    def listing(self) -> dict[str, Entry | None] | None:
        address, query = names.split_query(self._url)
        response = _request("GET", f"{address}/{query}", most=_MOST_LISTING_BYTES)
        if response.status in _NO_LISTING:
            return None
        if response.status != 200:
            raise response.failure()
        if len(response.body) > _MOST_LISTING_BYTES:
            raise Failure(f"its listing has more than {_MOST_LISTING_BYTES:,} bytes", "name the files")
        page = _Links(response.url)
        page.feed(response.body.decode("utf-8", "surrogateescape"))
        return page.entries

    def read(self, start: int, length: int, pinned: Entry) -> bytes:
        # A server that ignores ranges will do for a file that is read in one piece.
        is_whole = length == pinned.size
        response = _request("GET", self._url, f"{start}-{start + length - 1}", length, is_whole)
        if response.status in (*_ABSENT, 416):
            raise pins.changed(self._url)
        if response.status not in (200, 206):
            raise response.failure()
        if pinned.differs_from(response.entry()):
            raise pins.changed(self._url)
        if response.status == 200 and not is_whole:
            raise Failure("the server sends no ranges of a file", _DOWNLOAD)
        first = re.search("[0-9]+", response.headers.get("Content-Range", ""))
        if first and int(first[0]) != start:
            raise Failure("the server sends another range than the one asked for", _DOWNLOAD)
        return response.body


class _Links(HTMLParser):
    """Collects the links of a listing page that lead to the entries of its folder."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url
        self.entries: dict[str, Entry | None] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        href = dict(attrs).get("href")
        if tag != "a" or not href:
            return
        link, page = urlsplit(urljoin(self._url, href)), urlsplit(self._url)
        folder, _, name = unquote(link.path, errors="surrogateescape").rstrip("/").rpartition("/")
        is_here = link.hostname == page.hostname and folder == unquote(
            page.path, errors="surrogateescape"
        ).rstrip("/")
        if not is_here or name in ("", ".", ".."):
            return
        if os.path.basename(name) != name or "\0" in name:
            raise Failure(f"it lists {name!r}, which cannot be a file's name here", "name the other files")
        self.entries[name] = Entry("directory") if link.path.endswith("/") else None


def _is_folder(url: str) -> bool:
    return urlsplit(url).path.endswith("/")


def _request(method: str, url: str, span: str = "", most: int = 0, takes_whole: bool = True) -> _Response:
    """Send one request for the bytes `span`. Stop reading the body once it has more than `most` bytes."""
    system = fsspec.filesystem(url.partition(":")[0].lower())
    headers = dict(system.kwargs.get("headers", {}))
    if span or method == "HEAD":
        headers["Accept-Encoding"] = "identity"
    if span:
        headers["Range"] = f"bytes={span}"
    stall = asking.STALL_SECONDS
    timeout = aiohttp.ClientTimeout(
        asking.seconds_for(most if span else 0), sock_connect=stall, sock_read=stall
    )
    options = {"timeout": timeout, "allow_redirects": True, **system.kwargs, "headers": headers}

    async def send() -> _Response:
        session = await system.set_session()
        async with session.request(method, _exact(url), **options) as response:
            body = bytearray()
            if most and (response.status == 206 or (response.status == 200 and takes_whole)):
                async for piece in response.content.iter_any():
                    body += piece
                    if len(body) > most:
                        break
            return _Response(response.status, response.headers, str(response.url), bytes(body))

    try:
        answer: _Response = fsspec.asyn.sync(system.loop, send)
    except asyncio.TimeoutError:
        raise Stalled from None
    except aiohttp.TooManyRedirects:
        raise Failure("the server redirects without end") from None
    except aiohttp.ClientSSLError as error:
        raise Failure(asking.described(error)) from None
    except (aiohttp.ClientConnectionError, aiohttp.ClientPayloadError) as error:
        raise PassingFailure(asking.described(error)) from None
    except ValueError:
        # The library's message may quote a password, as the port that it could not read.
        raise Failure(
            "this is not a valid address", "escape each / ? # and @ in a password, as in %2F"
        ) from None
    return answer


def _exact(url: str) -> yarl.URL:
    """Escape what cannot be sent, and keep the escapes that are there, since a signature covers them."""
    parsed = yarl.URL(url)
    parts = urlsplit(url)
    rest = f"{parts.path or '/'}?{parts.query}" if parts.query else parts.path
    rest = quote(re.sub("%(?![0-9A-Fa-f]{2})", "%25", rest), "%/?:@!$&'()*+,;=[]", errors="surrogateescape")
    return yarl.URL(f"{parsed.with_path('')}".rstrip("/") + rest, encoded=True)
