"""Keywords as JSON, which the library checks against its own table of options."""

import json
import os
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from . import _core

StrPath: TypeAlias = str | os.PathLike[str]


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    _core.refuse("an option", f"a {type(value).__name__}", "a number, bool, text, path, list or dict")


_ENCODER = json.JSONEncoder(default=_plain, allow_nan=False)


def as_json(keywords: Mapping[str, object] | None) -> str:
    try:
        return _ENCODER.encode(dict(keywords or {}))
    except ValueError:
        _core.refuse("an option", "NaN or infinite", "finite")
