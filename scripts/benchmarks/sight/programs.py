"""Real programs, each brought into a few states, with the true box of everything that has a name."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from assistant.core.geometry import Box
from assistant.core.screen import Role
from assistant.core.stop import Stop
from assistant.core.windows import WindowKind
from assistant.sight.layout import overlap
from assistant.sight.settling import Watch
from tests.support.desktops import wait_for

HERE = Path(__file__).parent
WITH_TEXT = {"menu", "menu item", "check menu item", "radio menu item", "page tab", "check box", "radio button"}
KEYS = [*"0123456789()+-*/=%.C", "AC", "sqrt", "+/-", "<-", "MS", "MR", "M+"]
FILES = "Makefile README.md budget-2024.ods budget-2025.ods id_rsa.pub install.sh jquery.min.js notes_old.txt photos"


@dataclass(frozen=True)
class Truth:
    name: str
    box: Box
    text: bool = True  # its name is written on it
    role: Role | None = None  # for an input, which is asked for by its label


@dataclass(frozen=True)
class Look:
    dark: bool
    scale: int

    def __str__(self):
        return f"{'dark' if self.dark else 'light'}-{self.scale}00"

    @property
    def environment(self):
        sizes = {"GDK_SCALE": str(self.scale), "QT_SCALE_FACTOR": str(self.scale), "SAL_USE_VCLPLUGIN": "gtk3"}
        return sizes | ({"GTK_THEME": "Adwaita:dark", "QT_STYLE_OVERRIDE": "adwaita-dark"} if self.dark else {})


def at_rest(stage, before=None):
    watch = Watch(stage.desktop)
    watch.settle(before, Stop(), None, 20, 30)
    while watch.settle(stage.desktop.grab(), Stop(), None, 0.8, 30).changed:
        pass


def toolkit(argv, *steps):
    """A program that names its own controls. Each step is the keys that lead to the next state."""

    def states(stage, look):
        stage.xdotool("mousemove", 5, 1000 * look.scale)
        stage.start(*argv, environment=look.environment)
        wait_for(lambda: _named_by_toolkit(stage, look.scale)[0], 40, 0.5)
        for keys in ("", *steps):
            for key in keys.split():
                before = stage.desktop.grab()
                stage.xdotool("key", key)
                at_rest(stage, before)
            at_rest(stage)
            yield _named_by_toolkit(stage, look.scale)

    return states


def _named_by_toolkit(stage, scale):
    active = stage.desktop.active_window()
    tops = json.loads(stage.run("/usr/bin/python3", HERE / "toolkit_truth.py", active.pid))
    popups = [w.box for w in stage.desktop.windows() if w.visible and w.kind is WindowKind.POPUP]
    front = [top for top in tops if top and (popups or top[0]["name"] == active.title)]
    nodes = {(node["name"], Box(*(edge * scale for edge in node["box"]))): node for top in front for node in top}
    area = popups[0] if popups else active.box
    in_menu = lambda node: "menu" in node["role"] and node["above"][-1:] != ["menu bar"]  # noqa: E731
    shown = {key: node for key, node in nodes.items() if area.contains(key[1].center) and in_menu(node) == bool(popups)}
    truths = [
        Truth(name, box, _is_written(node))
        for (name, box), node in shown.items()
        if node["control"]
        and min(box.width, box.height) > 8
        and not any(other == name and overlap(box, place) < 0.5 for other, place in shown)
    ]
    return truths, " ".join(f"{node['name']} {node['shows'] or ''}" for top in tops for node in top)


def _is_written(node):
    """A button's name may be that of its icon; not so if the button is wide, or the name a key's."""
    if "tool bar" in node["above"]:
        return False
    return node["role"] in WITH_TEXT or node["wide"] or node["shows"] == node["name"] or node["name"] in KEYS


def _from_page(report):
    page = json.loads(report)
    truths = [Truth(t["name"], Box(*t["box"]), t["text"], t["role"] and Role(t["role"])) for t in page["targets"]]
    return truths, " ".join([page["words"], *(truth.name for truth in truths)])


def _address(look):
    return (HERE / "page.html").as_uri() + ("#dark" if look.dark else "")


def chromium(stage, look):
    flags = [f"--force-device-scale-factor={look.scale}", "--window-size=1100,700"]
    page = stage.browse(_address(look), app=False, arguments=flags)
    at_rest(stage)
    yield _from_page(page.evaluate("truth()"))


def firefox(stage, look):
    profile, output = stage.home / "firefox", stage.home / "firefox.log"
    profile.mkdir()
    settings = {
        "browser.dom.window.dump.enabled": True,
        "browser.aboutwelcome.enabled": False,
        "browser.preonboarding.enabled": False,
        "termsofuse.bypassNotification": True,
        "datareporting.policy.dataSubmissionEnabled": False,
        "browser.shell.checkDefaultBrowser": False,
    }
    (profile / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in settings.items()))
    with output.open("w") as log:
        stage.spawn("firefox-esr", "--profile", profile, _address(look), environment=look.environment, stdout=log)
    stage.await_window(lambda window: "Harbour" in window.title)
    at_rest(stage)
    reports = lambda: [line[6:] for line in output.read_text().split("\n")[:-1] if line.startswith("TRUTH ")]  # noqa: E731
    known = len(reports())
    yield _from_page(wait_for(lambda: reports()[known:])[-1])


def terminal(stage, look):
    """Its cells are the window's size over its rows and columns."""
    rows = [FILES.split()[start : start + 3] for start in (0, 3, 6)]
    lines = ["".join(name.ljust(20) for name in row) for row in rows] + ["warning: disk quota exceeded on volume 7"]
    (stage.home / "listing").write_text("\n".join(lines))
    colours = ("-bg", "black", "-fg", "gray90") if look.dark else ("-bg", "white", "-fg", "black")
    font = ("-fa", "DejaVu Sans Mono", "-fs", str(10 * look.scale))
    shown = stage.start(
        "xterm", *colours, *font, "-b", "0", "-geometry", "80x24", "-e", "sh", "-c", "cat listing; read x"
    )
    at_rest(stage)
    box = stage.desktop.active_window().box
    width, height = shown.box.width // 80, shown.box.height // 24
    truths = []
    for name in [*FILES.split(), "disk quota", "exceeded"]:
        row = next(number for number, line in enumerate(lines) if name in line)
        left, top = box.left + lines[row].index(name) * width, box.top + row * height
        truths.append(Truth(name, Box(left, top, left + len(name) * width, top + height)))
    yield truths, " ".join(lines)


def unique(truths):
    """A name that two controls share is rightly a question, so it is no target."""
    counts = Counter(truth.name.casefold() for truth in truths)
    return [truth for truth in truths if counts[truth.name.casefold()] == 1]


TUNED = {
    "mousepad": toolkit(["mousepad"], "alt+f", "Right", "Escape ctrl+r"),
    "galculator": toolkit(["galculator"]),
    "featherpad": toolkit(["featherpad"], "alt+e", "Escape Escape ctrl+shift+p"),
    "libreoffice": toolkit(["soffice", "--calc", "--norestore", "--nologo"], "alt+o", "Escape ctrl+1"),
    "chromium": chromium,
    "firefox": firefox,
    "xterm": terminal,
}
HELD_OUT = {
    "geany": toolkit(["geany", "--new-instance"], "alt+f", "Right", "Escape ctrl+alt+p"),
}
