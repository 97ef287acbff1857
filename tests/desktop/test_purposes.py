import pytest

from assistant.core.windows import Purpose
from assistant.desktop.purposes import purpose_of


@pytest.mark.parametrize(
    ("programs", "title", "purpose"),
    [
        (["org.kde.konsole"], "", Purpose.TERMINAL),
        (["gnome-terminal-server"], "", Purpose.TERMINAL),
        ([r"C:\Windows\System32\CMD.EXE"], "", Purpose.TERMINAL),
        (["WindowsTerminal.exe"], "", Purpose.TERMINAL),
        (["com.apple.Terminal"], "", Purpose.TERMINAL),
        (["Mousepad", "xterm"], "", Purpose.TERMINAL),
        (["explorer.exe"], "Run", Purpose.LAUNCHER),
        (["lxpanel"], "Run Application", Purpose.LAUNCHER),
        (["mousepad"], "Run for your life", Purpose.EDITOR),
        (["galculator"], "", Purpose.CALCULATOR),
        (["terminal-velocity"], "", Purpose.OTHER),
        ([""], "", Purpose.OTHER),
    ],
)
def test_a_program_is_known_by_its_riskiest_name(programs, title, purpose):
    assert purpose_of(*programs, title=title) is purpose
