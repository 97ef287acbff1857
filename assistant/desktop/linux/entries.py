"""Desktop entries and default associations, as the freedesktop.org specifications lay them out."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

_KEYS = "Type|Name|GenericName|Keywords|Exec|TryExec|Path|Categories|MimeType|StartupWMClass|Terminal"
_KEYS += "|Hidden|NoDisplay|OnlyShowIn|NotShowIn"
_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_ARGUMENT = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s"'\\])+""")
_PIECE = re.compile(r""""((?:[^"\\]|\\.)*)"|'([^']*)'|\\(.)""")


@dataclass(frozen=True, slots=True)
class Entry:
    id: str  # with its ".desktop"
    names: tuple[str, ...]  # in the user's language first
    command: tuple[str, ...]  # with its field codes
    generic: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    window_class: str = ""
    folder: str = ""
    terminal: bool = False
    listed: bool = True

    @property
    def program(self) -> str:
        """The file that it runs, past `env` and its variables."""
        words = (os.path.basename(word) for word in self.command if "=" not in word and not word.startswith("-"))
        return next((word for word in words if word != "env"), "")

    def argv(self, arguments: Sequence[str] = ()) -> list[str]:
        """Arguments are put in whole and never read for codes or quotes."""
        argv: list[str] = []
        left = list(arguments)
        for word in self.command:
            if word in ("%f", "%F", "%u", "%U"):
                argv += left
                left = []
            elif word != "%i" and (filled := re.sub("%(.)", lambda code: self._field(code[1]), word)):
                argv.append(filled)
        return argv + left

    def _field(self, code: str) -> str:
        return {"%": "%", "c": self.names[0]}.get(code, "")


def folders(environment: Mapping[str, str], kind: str) -> list[Path]:
    """The DATA or CONFIG folders, the user's own first."""
    own, shared = {"DATA": (".local/share", "/usr/local/share:/usr/share"), "CONFIG": (".config", "/etc/xdg")}[kind]
    first = environment.get(f"XDG_{kind}_HOME") or os.path.join(environment.get("HOME") or Path.home(), own)
    rest = (environment.get(f"XDG_{kind}_DIRS") or shared).split(":")
    return [Path(folder) for folder in (first, *rest) if os.path.isabs(folder)]


def desktops(environment: Mapping[str, str]) -> list[str]:
    return [name for name in environment.get("XDG_CURRENT_DESKTOP", "").lower().split(":") if name]


def read_entries(environment: Mapping[str, str]) -> list[Entry]:
    files: dict[str, Path] = {}
    for folder in folders(environment, "DATA"):
        for path in sorted((folder / "applications").rglob("*.desktop")):
            files.setdefault("-".join(path.relative_to(folder / "applications").parts), path)
    return [entry for name, path in files.items() if (entry := parse_entry(name, _text(path), environment))]


def parse_entry(name: str, text: str, environment: Mapping[str, str]) -> Entry | None:
    """None for what is not an installed application. One broken file must not hide the others."""
    locale = (environment.get("LC_ALL") or environment.get("LC_MESSAGES") or environment.get("LANG", "")).split(".")[0]
    suffixes = (f"[{locale}]", f"[{locale.split('_')[0]}]", "")
    line = rf"\n((?:{_KEYS})(?:{'|'.join(map(re.escape, suffixes))}))[ \t]*=(.*)"
    values = {
        key: re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), value.strip())
        for key, value in re.findall(line, _group(text, "Desktop Entry"))
    }

    def translations(key: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(value for suffix in suffixes if (value := values.get(key + suffix))))

    command = split_command(values.get("Exec", ""))
    if values.get("Type") != "Application" or values.get("Hidden") == "true" or not (command and translations("Name")):
        return None
    if not shutil.which(values.get("TryExec") or command[0], path=environment.get("PATH")):
        return None
    current = set(desktops(environment))
    only, never = (set(_items(values.get(key, "").lower())) for key in ("OnlyShowIn", "NotShowIn"))
    return Entry(
        id=name,
        names=translations("Name"),
        command=command,
        generic=translations("GenericName"),
        keywords=_items(";".join(translations("Keywords"))),
        categories=_items(values.get("Categories", "")),
        types=_items(values.get("MimeType", "")),
        window_class=values.get("StartupWMClass", ""),
        folder=values.get("Path", ""),
        terminal=values.get("Terminal") == "true",
        listed=values.get("NoDisplay") != "true" and not current & never and (not only or bool(current & only)),
    )


def split_command(line: str) -> tuple[str, ...]:
    def unquoted(piece: re.Match[str]) -> str:
        return re.sub(r'\\(["`$\\])', r"\1", piece[1]) if piece[1] is not None else piece[2] or piece[3] or ""

    return tuple(_PIECE.sub(unquoted, word) for word in _ARGUMENT.findall(line.replace("\0", "")))


def join_command(argv: Sequence[str]) -> str:
    """The value of an Exec key: quoted once for the command line and once more for the file."""
    quoted = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word.replace("%", "%%")) + '"' for word in argv)
    return quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")


def chosen_for(media_type: str, environment: Mapping[str, str]) -> Iterator[str]:
    """The entries that the user, then the distribution, chose for a type, best first."""
    shared = [folder / "applications" for folder in folders(environment, "DATA")]
    names = [*(f"{desktop}-mimeapps.list" for desktop in desktops(environment)), "mimeapps.list", "defaults.list"]
    for folder in (*folders(environment, "CONFIG"), *shared):
        for name in names:
            group = _group(_text(folder / name), "Default Applications")
            for listed in re.findall(rf"\n{re.escape(media_type)}[ \t]*=(.*)", group):
                yield from _items(listed)


def chosen_terminals(environment: Mapping[str, str]) -> Iterator[str]:
    """Entries or programs, best first."""
    for folder in folders(environment, "CONFIG"):
        for name in (*(f"{desktop}-xdg-terminals.list" for desktop in desktops(environment)), "xdg-terminals.list"):
            yield from re.findall(r"^[^#\s:]+", _text(folder / name), re.MULTILINE)
    for program in (environment.get("TERMINAL", ""), "x-terminal-emulator"):
        if path := shutil.which(program, path=environment.get("PATH")):
            yield Path(path).resolve().name.removesuffix(".wrapper")


def _group(text: str, name: str) -> str:
    return text.partition(f"[{name}]")[2].partition("\n[")[0]


def _items(value: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in value.split(";") if item.strip())


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ""
