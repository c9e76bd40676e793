#!/usr/bin/python3
"""Checks that an error is coloured and in UTF-8 on a console, and plain in a pipe.

Usage: console.py COMMAND...
"""

import contextlib
import os
import pty
import re
import subprocess
import sys
import termios

NAME = "Tür-Ящик.obj"


def on_console(command: list[str]) -> str:
    child, terminal = pty.fork()
    if child == 0:
        termios.tcsetwinsize(1, (25, 200))
        os.environ.pop("NO_COLOR", None)
        os.execvpe(command[0], command, os.environ | {"TERM": "xterm"})
    shown = b""
    with contextlib.suppress(OSError):  # How a terminal says that it is closed.
        while part := os.read(terminal, 4096):
            shown += part
    os.waitpid(child, 0)
    return shown.decode(errors="replace")


def main() -> int:
    command = [*sys.argv[1:], "inspect", NAME]
    shown = on_console(command)
    piped = subprocess.run(command, capture_output=True).stderr.decode()
    print(repr(shown), repr(piped), sep="\n")
    is_coloured = NAME in shown and re.search(r"\[[\d;]*31m.*error", shown, re.DOTALL)
    return 0 if is_coloured and piped.startswith(f"{NAME}: error[") and "\r" not in piped else 1


if __name__ == "__main__":
    sys.exit(main())
