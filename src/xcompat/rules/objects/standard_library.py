"""Lists which modules belong to Python's standard library, and which of their names are harmless."""

from __future__ import annotations

import _compat_pickle
import re
import sys

# The top-level modules of Python 3.7 to 3.15. The list is written out because the target's Python is not
# the one that runs xcompat, and because `sys.stdlib_module_names` exists only from Python 3.10.
_LISTED = """
abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb
binascii binhex bisect builtins bz2 calendar cgi cgitb chunk cmath cmd code codecs codeop collections
colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg cProfile crypt
csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest dummy_threading email
encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc
genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib
imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma
macpath mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis
nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools
pipes pkgutil platform plistlib poplib posix posixpath pprint profile profiling pstats pty pwd py_compile
pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched
secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd
sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau
symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time
timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing
unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml
xmlrpc zipapp zipfile zipimport zlib zoneinfo __future__ _abc _aix_support _android_support _apple_support
_ast _ast_unparse _asyncio _bisect _blake2 _bootlocale _bootsubprocess _bz2 _codecs _codecs_cn _codecs_hk
_codecs_iso2022 _codecs_jp _codecs_kr _codecs_tw _collections _collections_abc _colorize _compat_pickle
_compression _contextvars _crypt _csv _ctypes _ctypes_test _curses _curses_panel _datetime _dbm _decimal
_dummy_thread _elementtree _frozen_importlib _frozen_importlib_external _functools _gdbm _hashlib _heapq
_hmac _imp _interpchannels _interpqueues _interpreters _io _ios_support _json _locale _lsprof _lzma
_markupbase _md5 _msi _multibytecodec _multiprocessing _opcode _opcode_metadata _operator _osx_support
_overlapped _peg_parser _pickle _posixshmem _posixsubprocess _py_abc _py_warnings _pydatetime _pydecimal
_pyio _pylong _pyrepl _queue _random _remote_debugging _scproxy _sha1 _sha2 _sha256 _sha3 _sha512 _signal
_sitebuiltins _socket _sqlite3 _sre _ssl _stat _statistics _string _strptime _struct _suggestions _symtable
_sysconfig _testcapi _testinternalcapi _testlimitedcapi _thread _threading_local _tkinter _tokenize
_tracemalloc _types _typing _uuid _warnings _weakref _weakrefset _winapi _wmi _xxinterpchannels
_xxsubinterpreters _zoneinfo _zstd
"""
_MODULES = frozenset(
    (*_LISTED.split(), *getattr(sys, "stdlib_module_names", ()), *_compat_pickle.IMPORT_MAPPING)
) - {"__main__"}

# These only build or compute a value, whatever they are given. Do not add anything that opens, imports or
# changes something, or that fetches an attribute by name, as `attrgetter` does: that can reach any method.
_HARMLESS = {
    "builtins": "bool|bytearray|bytes|complex|dict|float|frozenset|int|list|object|range|set|slice|str|tuple"
    r"|type|abs|all|any|len|max|min|pow|round|sorted|sum|Ellipsis|NotImplemented|\w*(Error|Exception|Warning)",
    "argparse": "Namespace",
    "array": "array|_array_reconstructor",
    "_codecs": "encode",
    "collections _collections": r"[A-Z]\w+|defaultdict|deque",
    "collections.abc": r"[A-Z]\w+",
    "copyreg": "_reconstructor|__newobj__|__newobj_ex__",
    "dataclasses": r"Field|_DataclassParams|_[A-Z_]+|_FIELD_BASE",
    "datetime _datetime": "date|datetime|time|timedelta|timezone|tzinfo",
    "decimal _decimal": "Decimal",
    "enum": r"\w*(Enum|Flag)|Enum(Meta|Type)",
    "fractions": "Fraction",
    "functools _functools": "partial",
    "inspect": "Signature|Parameter|_ParameterKind|_empty",
    "io _io": "BytesIO|StringIO",
    "ipaddress": r"IPv[46]\w+",
    "itertools": "chain|count|cycle|repeat",
    "logging": "getLogger",
    "math cmath": r"[a-z]\w*",
    "operator _operator": "add|sub|mul|matmul|truediv|floordiv|mod|pow|neg|abs|and_|or_|not_|xor"
    "|lt|le|gt|ge|eq|ne|getitem|itemgetter",
    "pathlib pathlib._local": r"\w*Path",
    "random": "Random",
    "re": "_compile|RegexFlag",
    "statistics": "mean|median|NormalDist",
    "time": "struct_time",
    "types": "SimpleNamespace|GenericAlias",
    "typing": r"[A-Z][A-Za-z]+",
    "uuid": "UUID|SafeUUID",
}
_HARMLESS_IN = {module: names for modules, names in _HARMLESS.items() for module in modules.split()}


def is_standard(module: str) -> bool:
    """Whether it is in the standard library. `test` itself does not count, as many users have one."""
    return module.partition(".")[0] in _MODULES or module.startswith("test.")


def is_harmless(module: str, name: str) -> bool:
    """Whether this name of the standard library is known to only build a value."""
    return module in _HARMLESS_IN and re.fullmatch(_HARMLESS_IN[module], name) is not None


def is_acting_module(module: str) -> bool:
    """Whether it is a standard module that has no harmless name."""
    return is_standard(module) and module not in _HARMLESS_IN
