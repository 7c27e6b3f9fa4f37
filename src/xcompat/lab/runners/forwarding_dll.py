"""Builds a Windows DLL that has no code: its one export is forwarded to another DLL."""

from __future__ import annotations

import struct

_PAGE = 0x1000
_AMD64, _EXECUTABLE_DLL, _PE32_PLUS, _CONSOLE, _RELOCATABLE = 0x8664, 0x2022, 0x20B, 3, 0x160
_READABLE_DATA = 0x40000040


def forwarding_dll(name: str, function: str, target: str) -> bytes:
    """Return a 64-bit DLL called `name`, in which `function` stands for `target`, such as `user32.GetDC`."""
    exports = _export_table(name, function, target)
    directories = struct.pack("<II120x", _PAGE, len(exports))
    optional_header = (
        struct.pack("<H22xQII", _PE32_PLUS, 0x180000000, _PAGE, _PAGE)  # The base address, and alignments.
        + struct.pack("<H6xH6xII4xHH", 6, 6, 2 * _PAGE, _PAGE, _CONSOLE, _RELOCATABLE)  # Versions and sizes.
        + struct.pack("<36xI", len(directories) // 8)
        + directories
    )
    headers = (
        struct.pack("<2s58xI", b"MZ", 64)
        + struct.pack("<4sHH12xHH", b"PE", _AMD64, 1, len(optional_header), _EXECUTABLE_DLL)
        + optional_header
        + struct.pack("<8sIIII12xI", b".edata", _PAGE, _PAGE, _PAGE, _PAGE, _READABLE_DATA)
    )
    return headers.ljust(_PAGE, b"\0") + exports.ljust(_PAGE, b"\0")


def _export_table(name: str, function: str, target: str) -> bytes:
    """The loader takes an address inside this table for the name of a function in another DLL."""
    addresses, names, ordinals, name_at = (_PAGE + offset for offset in (40, 44, 48, 50))
    function_at = name_at + len(name) + 1
    target_at = function_at + len(function) + 1
    directory = struct.pack("<12x7I", name_at, 1, 1, 1, addresses, names, ordinals)
    return (
        directory
        + struct.pack("<IIH", target_at, function_at, 0)
        + f"{name}\0{function}\0{target}\0".encode()
    )
