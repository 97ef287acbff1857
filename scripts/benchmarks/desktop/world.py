"""The applications of the jobs, each started afresh, and what can be seen of their work from outside."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from assistant.core.actions import Arrangement
from scripts.benchmarks.desktop.jobs import FILES, FOLDERS, LETTER, PAGE, SHEET
from tests.support.confined import confine
from tests.support.waiting import wait_for

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
NO_TIPS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
</oor:items>"""


@dataclass(frozen=True)
class Look:
    box: tuple  # left, top, width, height
    dark: bool = False
    scale: float = 1.0


class World:
    def __init__(self, stage, application, look):
        stage.reset()
        self._stage, self._application, self._page = stage, application, None
        self._folder = stage.home / "Work"
        for name in FOLDERS:
            (self._folder / name).mkdir(parents=True)
        for name, text in (*zip(FILES, FILES, strict=True), ("letter.txt", LETTER)):
            (self._folder / name).write_text(text)
        self._window = window = self._start(look)
        left, top, width, height = look.box
        if window.maximized:
            stage.desktop.arrange(window, Arrangement.RESTORE)
            wait_for(lambda: not stage.desktop.active_window().maximized)
        stage.xdotool("windowsize", window.id, width, height, "windowmove", window.id, left, top)
        wait_for(lambda: abs(stage.desktop.active_window().box.left - left) < 30)
        self._before = {"display": "0"} if application == "calculator" else self._state()

    def _start(self, look):
        stage = self._stage
        whole = look.scale == int(look.scale)
        variables = {"GDK_SCALE" if whole else "GDK_DPI_SCALE": f"{look.scale:g}"}
        variables |= {"GTK_THEME": "Adwaita:dark"} if look.dark else {}
        match self._application:
            case "editor":
                return stage.start("mousepad", "--disable-server", self._folder / "letter.txt", environment=variables)
            case "files":
                # GTK 2 takes its colours and sizes from a file.
                colours = 'base[NORMAL]="#222" text[NORMAL]="#eee" bg[NORMAL]="#333" fg[NORMAL]="#eee"' * look.dark
                style = f'style "s" {{ font_name="Sans {10 * look.scale:g}" {colours} }} widget "*" style "s"'
                (stage.home / ".gtkrc-2.0").write_text(style)
                (config := Path(stage.environment["XDG_CONFIG_HOME"], "libfm")).mkdir()
                (config / "libfm.conf").write_text(f"[ui]\nbig_icon_size={round(48 * look.scale)}\n")
                return stage.start("pcmanfm", self._folder, environment=variables)
            case "calculator":
                return stage.start("galculator", environment=variables)
            case "browser":
                flags = [f"--force-device-scale-factor={look.scale}", *["--force-dark-mode"] * look.dark]
                self._page = stage.browse(PAGE, app=False, arguments=flags)
                return self._page.window
            case _:
                (sheet := stage.home / "book.fods").write_text(SHEET)
                profile = stage.scratch / "office"
                if not profile.exists():
                    (profile / "user").mkdir(parents=True)
                    (profile / "user/registrymodifications.xcu").write_text(NO_TIPS)
                (profile / ".lock").unlink(missing_ok=True)
                argv = [shutil.which("soffice"), f"-env:UserInstallation={profile.as_uri()}", "--norestore", "--nologo"]
                stage.spawn(*confine([*argv, str(sheet)]), environment=variables | {"SAL_USE_VCLPLUGIN": "gtk3"})
                return stage.await_window(lambda window: "book.fods" in window.title)

    def changes(self):
        now = self._state()
        return {key: now.get(key) for key in {*now, *self._before} if now.get(key) != self._before.get(key)}

    def _state(self):
        match self._application:
            case "browser":
                return {"page": self._page.evaluate("did")}
            case "calculator":
                self._stage.xdotool("key", "ctrl+c")
                return {"display": wait_for(self._stage.desktop.clipboard).replace(",", "").replace(" ", "")}
            case "spreadsheet":
                return _cells(self._stage.home / "book.fods")
            case _:
                paths = {path.relative_to(self._folder).as_posix(): path for path in self._folder.rglob("*")}
                return {name: "folder" if path.is_dir() else path.read_text() for name, path in paths.items()}


def _cells(path):
    try:
        table = ElementTree.parse(path).find(f".//{TABLE}table")
    except (OSError, ElementTree.ParseError):  # it is being saved
        return {}
    cells, row_number = {"sheet": table.get(f"{TABLE}name")}, 1
    for row in table.iter(f"{TABLE}table-row"):
        column = 0
        for cell in row:
            if text := "".join(cell.itertext()).strip():
                cells[f"{chr(ord('A') + column)}{row_number}"] = text
            column += int(cell.get(f"{TABLE}number-columns-repeated", 1))
        row_number += int(row.get(f"{TABLE}number-rows-repeated", 1))
    return cells
