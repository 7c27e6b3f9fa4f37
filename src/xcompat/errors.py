"""Every error that xcompat reports on purpose, and the exit codes of its commands."""

from __future__ import annotations

import enum

from xcompat._redaction import redact
from xcompat.reason_codes import ReasonCode


class Exit(enum.IntEnum):
    """The exit codes of the commands."""

    OK = 0
    FAILS = 1
    USAGE = 2
    UNKNOWN = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141


class XcompatError(Exception):
    """A problem that the user can act on. It has a `cause`, and a `fix` if one is known."""

    exit_code = Exit.USAGE

    def __init__(self, cause: str, fix: str = "") -> None:
        cause, fix = redact(cause), redact(fix)
        # Some subclasses are also an OSError, whose own constructor would treat the cause as an errno.
        Exception.__init__(self, cause, fix)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause}\n  fix: {self.fix}" if self.fix else self.cause


class UsageError(XcompatError):
    """A command or function was called wrongly."""


class ReadFailed(UsageError):
    """An input could not be read. This is no verdict on the file, and no sign that it is absent."""


class RequestFailed(ReadFailed):
    """A server refused a request, or gave no usable answer."""


class InputChanged(ReadFailed):
    """An input changed while it was read."""


class TargetError(UsageError, ValueError):
    """A target name is malformed or selects nothing."""


class ConfigError(UsageError):
    """A config file, catalog, spec or payload file is malformed."""


class EvidenceError(UsageError):
    """Evidence is missing, damaged or in a newer format."""


class StorageError(XcompatError, OSError, RuntimeError):
    """A file could not be written: the disk is full, or the path is not writable.

    torch.save raises an OSError or a RuntimeError for this, depending on its version, so this is both.
    """

    # These replace OSError's own attributes, which would be lost when the error is pickled.
    errno: int | None = None
    strerror: str | None = None
    filename: str | None = None


class FolderMissing(StorageError, FileNotFoundError):
    """The folder that should hold the file does not exist."""


class WriteForbidden(StorageError, PermissionError):
    """The file or its folder may not be written to."""


class DestinationIsFolder(StorageError, IsADirectoryError):
    """A folder was named where a file should be written."""


class EnvironmentUnavailable(XcompatError):
    """An environment cannot be locked, built or started here, so its cells are unmeasured."""

    exit_code = Exit.UNKNOWN


class NotACheckpoint(XcompatError, RuntimeError):
    """A file is damaged, or is something other than a checkpoint. `code` is its reason code."""

    exit_code = Exit.FAILS

    def __init__(self, code: ReasonCode, cause: str, fix: str = "", missing: int | None = None) -> None:
        super().__init__(cause, fix)
        self.args = (code, self.cause, self.fix, missing)
        self.code = code
        self.missing = missing
        """For a file that is cut short: a lower bound on the bytes that it lacks, where one is known."""


class LimitError(XcompatError):
    """A file exceeds one of the documented limits, so xcompat cannot evaluate it."""

    exit_code = Exit.UNKNOWN
    code = ReasonCode.PAST_LIMIT


class CannotConvert(XcompatError, RuntimeError):
    """Something in a checkpoint cannot be written in a form that its readers load correctly."""

    exit_code = Exit.FAILS
