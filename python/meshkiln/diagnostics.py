"""Errors and warnings. docs/errors.md lists the codes."""

import json
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(frozen=True)
class Location:
    """A place in the input. Fields that do not apply are None."""

    file: str | None = None
    line: int | None = None
    offset: int | None = None
    pointer: str | None = None


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. Programs read `code` and `detail`; the wording may change."""

    code: str
    severity: str = field(repr=False)
    message: str
    expected: str = field(repr=False)
    hint: str = field(repr=False)
    detail: dict[str, Any] = field(repr=False, hash=False)
    location: Location = field(repr=False)
    count: int = field(repr=False)
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text

    @classmethod
    def _from_json(cls, document: str, text: str) -> Self:
        members = json.loads(document)
        return cls(**members | {"location": Location(**members["location"]), "text": text})


class Error(Exception):
    """What every failure raises. It can be pickled, so it crosses from a worker process."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic
        self.code = diagnostic.code
        self.message = diagnostic.message
        self.hint = diagnostic.hint
        self.detail = diagnostic.detail
        self.location = diagnostic.location
