"""The applications of the Start menu: its shortcuts, and those from the Store."""

from __future__ import annotations

import sys

assert sys.platform == "win32"

import os
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import pywintypes
import win32api

from assistant.core.errors import ActionFailed
from assistant.core.windows import Window
from assistant.desktop.naming import Known
from assistant.desktop.native.applications import NativeApplications
from assistant.desktop.protocol import Application
from assistant.desktop.purposes import purpose_of
from assistant.desktop.windows import system
from assistant.desktop.windows.processes import package_of

T = TypeVar("T")

_STORE = "shell:AppsFolder"
# Their shortcuts lead to no file, or are not there at all.
_BUILT_IN = {"Notepad": "System32/notepad.exe", "Command Prompt": "System32/cmd.exe", "File Explorer": "explorer.exe"}
_STORE_PROGRAMS = {
    "Microsoft.WindowsNotepad": "notepad",
    "Microsoft.WindowsCalculator": "calculatorapp",
    "Microsoft.WindowsTerminal": "wt",
}
_GENERIC = {"winword": "word processor", "excel": "spreadsheet", "powerpnt": "presentation", "outlook": "email"}
_GENERIC |= {"mspaint": "image editor", "taskmgr": "system monitor", "windows.immersivecontrolpanel": "settings"}
_RUNNABLE = """
    .exe .com .scr .pif .cpl .msc .msi .msp .msix .appx .appinstaller .application .appref-ms .gadget .diagcab
    .bat .cmd .ps1 .vb .vbs .vbe .js .jse .ws .wsc .wsf .wsh .hta .chm .inf .reg .lnk .url .scf .settingcontent-ms
    .jar .jnlp .py .pyc .pyw .pyz .pl .rb .sh .ahk .xll
""".split()  # noqa: SIM905


class StartMenu(NativeApplications):
    def __init__(self, environment: Mapping[str, str]) -> None:
        super().__init__()
        self._environment = {name.upper(): value for name, value in environment.items()}
        self._programs: dict[str, str] = {}

    def launch(self, application: Application, arguments: Sequence[str] = ()) -> None:
        self._start(application.id, application.name, subprocess.list2cmdline(arguments))

    def owns(self, application: Application, window: Window) -> bool:
        if window.application and window.application == self._programs.get(application.id):
            return True
        in_store = application.id.startswith(_STORE) and window.pid is not None
        return in_store and application.id == f"{_STORE}\\{package_of(window.pid or 0)}"

    def _hand_over(self, location: str) -> None:
        self._start(location, "That", "")

    def _would_run(self, path: Path) -> bool:
        runnable = (*_RUNNABLE, *self._environment.get("PATHEXT", "").lower().split(";"))
        return bool(path.suffix) and path.suffix.lower() in runnable and path.is_file()

    def _start(self, target: str, name: str, arguments: str) -> None:
        """Through the shell, as a double click does. No command interpreter sees it."""
        home = self._environment.get("USERPROFILE")
        try:
            _with_com(lambda: os.startfile(target, arguments=arguments, cwd=None if target.endswith(".lnk") else home))
        except OSError as error:
            raise ActionFailed(f"{name} could not be opened ({error.strerror}). Try it from the Start menu.") from None

    def _installed(self) -> Sequence[Known]:
        windows = Path(win32api.GetWindowsDirectory())
        built_in = [(name, str(windows / file), Path(file).stem) for name, file in _BUILT_IN.items()]
        entries = _with_com(lambda: [*_store(), *self._shortcuts(), *built_in])
        self._programs = {target: program for _, target, program in entries}
        defaults = {"notepad", "explorer", "calculatorapp", "wt", Path(system.default_program("https")).stem.lower()}
        return [
            Known(
                Application(target, name, purpose_of(program)),
                names=(program,),
                generic=(_GENERIC[program],) if program in _GENERIC else (),
                default=program in defaults,
            )
            for name, target, program in entries
        ]

    def _shortcuts(self) -> Iterator[tuple[str, str, str]]:
        import pythoncom
        from win32comext.shell import shell

        link: Any = pythoncom.CoCreateInstance(
            shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink
        )
        for root in filter(None, map(self._environment.get, ("APPDATA", "PROGRAMDATA"))):
            for path in sorted(Path(root, "Microsoft/Windows/Start Menu").rglob("*.lnk")):
                with suppress(pywintypes.com_error):
                    link.QueryInterface(pythoncom.IID_IPersistFile).Load(str(path))
                    program = Path(link.GetPath(0)[0])
                    # The menu also holds manuals, web pages and uninstallers, which share their program's name.
                    if program.suffix.lower() == ".exe" and "unins" not in (path.stem + program.stem).lower():
                        yield path.stem, str(path), program.stem.lower()


def _store() -> Iterator[tuple[str, str, str]]:
    from win32com.client.dynamic import Dispatch

    with suppress(pywintypes.com_error):
        folder = Dispatch("Shell.Application").NameSpace(_STORE)
        for item in () if folder is None else folder.Items():
            if "!" in item.Path:  # PackageName_publisher!Entry; the others are the shortcuts again
                package = item.Path.partition("_")[0]
                yield item.Name, f"{_STORE}\\{item.Path}", _STORE_PROGRAMS.get(package, package.lower())


def _with_com(call: Callable[[], T]) -> T:
    """The shell wants a single-threaded apartment, which the calling thread may not be."""
    import pythoncom

    def in_apartment() -> T:
        pythoncom.CoInitialize()
        try:
            return call()
        finally:
            pythoncom.CoUninitialize()

    with ThreadPoolExecutor(1, "shell") as thread:
        return thread.submit(in_apartment).result()
