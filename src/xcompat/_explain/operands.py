"""Says what the number in "Unsupported operand 118" means: it is the byte that the loader met in the file."""

from __future__ import annotations

import pickletools
import re

_OPCODES = {ord(opcode.code): opcode for opcode in pickletools.opcodes}
# torch.save writes protocol 2 by default, so a later opcode shows that the writer chose another.
_USUAL_PROTOCOL = 2

NOT_OPCODES = "|".join(str(byte) for byte in range(256) if byte not in _OPCODES)
"""A regex for the bytes that no pickle has where an opcode belongs."""


def meaning_of_operand(message: str) -> str:
    """Return a sentence about the byte that `message` names, or "" if it names none."""
    match = re.search(r"(?i)unsupported operand (\d{1,3})\b", message)
    if not match or int(match[1]) > 255:
        return ""
    byte = int(match[1])
    opcode = _OPCODES.get(byte)
    character = f"the character {chr(byte)!a}" if byte < 128 else f"0x{byte:02x}"
    if opcode is None:
        return f"Byte {byte} is {character}, which is no pickle opcode."
    if opcode.proto > _USUAL_PROTOCOL:
        return f"Byte {byte} is the opcode {opcode.name}, which needs pickle_protocol={opcode.proto} or more."
    if byte < 128:
        return f"Byte {byte} is the pickle opcode {opcode.name}, or {character} at the start of a text file."
    return f"Byte {byte} is the pickle opcode {opcode.name}."
