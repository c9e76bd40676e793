"""Giving a folder of models their IDs, cooking it and checking the result. See docs/pipeline.md."""

import importlib.metadata
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache as _cached
from pathlib import Path
from typing import Literal
from uuid import UUID

from . import _core
from ._core import CookedSource, CookReport, ImportedSource, ImportReport, Lookup, Verification
from ._keywords import StrPath, as_json
from .diagnostics import Error


@_cached
def _assimp_program() -> StrPath:
    """Where the wheel put it. The library would look beside the interpreter."""
    installed = importlib.metadata.files("meshkiln") or []
    return next((Path(file.locate()) for file in installed if file.stem == "meshkiln-assimp"), "")


def _folders(given: Sequence[StrPath]) -> list[str]:
    if isinstance(given, str):
        _core.refuse("allowed_roots", "a str", "a list of folders")
    return [os.fspath(folder) for folder in given]


def _raise_first_error(sources: Iterable[ImportedSource | CookedSource]) -> None:
    for source in sources:
        if source.error is not None:
            raise Error(source.error)


def import_sources(path: StrPath, *, mode: Literal["write", "dry_run", "check"] = "write", strict: bool = False,
                   mappings: Mapping[str, str] | None = None, adopt: StrPath | None = None,
                   out: StrPath | None = None, use: str = "", allowed_roots: Sequence[StrPath] = (),
                   limits: Mapping[str, int] | None = None, threads: int = 0,
                   raise_on_failure: bool = True) -> ImportReport:
    """Brings the sidecar of one model, or of all below a folder, up to date, as `meshkiln import` does.

    A source that fails does not stop the others. The first such error is then raised, unless that is switched off.
    """
    report = _core.import_sources(path, mode, strict, mappings or {}, adopt, out, use, _folders(allowed_roots),
                                  _assimp_program(), as_json(limits), threads)
    if raise_on_failure:
        _raise_first_error(report.sources)
    return report


def cook(project: StrPath, *, out: StrPath | None = None, profile: str = "", frozen: bool = False,
         cache: StrPath = "", cache_read_only: bool = False, cache_token: str = "",
         allowed_roots: Sequence[StrPath] = (), limits: Mapping[str, int] | None = None, threads: int = 0,
         raise_on_failure: bool = True) -> CookReport:
    """Imports what is new and cooks what is stale. Sources that fail are treated as by `import_sources`."""
    report = _core.cook(project, out, profile, frozen, os.fspath(cache), cache_read_only, cache_token,
                        _folders(allowed_roots), _assimp_program(), as_json(limits), threads)
    if raise_on_failure:
        _raise_first_error(report.sources)
    return report


def lookup(guid: str | UUID, *, project: StrPath | None = None, catalog: StrPath | None = None,
           profile: str = "") -> Lookup:
    """What has become of an asset. With neither path, the project is the one around the current folder."""
    return _core.lookup(str(guid), project, catalog, profile)


def verify(guid: str | UUID | None = None, *, project: StrPath | None = None, catalog: StrPath | None = None,
           profile: str = "") -> Verification:
    """Checks all that is cooked, or one asset and what it needs. What is stale or damaged is in `problems`."""
    return _core.verify(None if guid is None else str(guid), project, catalog, profile)
