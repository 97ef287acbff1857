"""What a program is for, from its name alone. Confirmations depend on knowing where Enter runs a command."""

from __future__ import annotations

import re

from assistant.core.windows import Purpose

_PROGRAMS = {
    Purpose.TERMINAL: """
        xterm uxterm lxterm koi8rxterm rxvt urxvt urxvtd mrxvt aterm eterm mlterm pterm putty st st-256color stterm
        konsole yakuake kgx console ptyxis blackbox tilix terminator terminology guake tilda sakura roxterm termite
        termit lilyterm alacritty kitty foot footclient wezterm wezterm-gui ghostty contour rio hyper tabby warp
        cool-retro-term cosmic-term zutty termius waveterm cmd powershell powershell_ise pwsh wt conhost openconsole
        wsl bash mintty conemu conemu64 cmder wineconsole iterm iterm2
    """,
    Purpose.LAUNCHER: """
        rofi dmenu bemenu wmenu wofi fuzzel tofi walker anyrun krunner xfrun4 xfce4-appfinder gmrun bbrun fbrun grun
        gexec lxqt-runner ulauncher albert synapse kupfer gnome-do cerebro spotlight alfred raycast launchbar
        searchhost searchapp searchui startmenuexperiencehost powertoys.powerlauncher flow.launcher
    """,
    Purpose.EDITOR: """
        mousepad gedit gnome-text-editor texteditor kate kwrite featherpad leafpad l3afpad pluma xed geany notepadqq
        cosmic-edit sublime_text notepad notepad++ wordpad textedit bbedit coteditor
    """,
    Purpose.BROWSER: """
        chromium chromium-browser chrome google-chrome google-chrome-stable firefox firefox-esr librewolf brave
        brave-browser vivaldi vivaldi-stable opera epiphany falkon konqueror qutebrowser msedge microsoft-edge
        iexplore safari
    """,
    Purpose.FILES: "pcmanfm pcmanfm-qt thunar nautilus dolphin nemo caja spacefm cosmic-files explorer finder",
    Purpose.CALCULATOR: "kcalc kalk xcalc mate-calc qalculate-gtk qalculate-qt speedcrunch win32calc calculatorapp",
    Purpose.MESSAGING: """
        thunderbird evolution geary kmail claws-mail outlook olk mail messages slack discord signal signal-desktop
        telegram telegram-desktop telegramdesktop element whatsapp teams ms-teams skype pidgin hexchat zulip mattermost
    """,
}
_PURPOSES = {program: purpose for purpose, programs in _PROGRAMS.items() for program in programs.split()}
_RUN_TITLE = re.compile(
    r"(run|execute)( an?)?( application| command| program)?(\.\.\.|…)?|create new task"
    r"|(befehl |anwendung )?ausführen|exécuter|ejecutar|esegui|executar|выполнить|运行",
    re.IGNORECASE,
)


def purpose_of(*programs: str, title: str = "") -> Purpose:
    """From any of a program's names: its file, window class or identifier. The riskier reading wins."""
    found = {_purpose(program) for program in programs}
    if Purpose.TERMINAL not in found and _RUN_TITLE.fullmatch(title.strip()):
        return Purpose.LAUNCHER
    return next((purpose for purpose in _PROGRAMS if purpose in found), Purpose.OTHER)


def _purpose(program: str) -> Purpose | None:
    name = re.sub(r"\.(exe|app)$", "", re.split(r"[/\\]", program)[-1].lower()).replace(" ", "-")
    # Only an identifier such as org.kde.konsole has the name at its end; "my.st" is a file.
    last = name.rpartition(".")[2] if name.count(".") > 1 else name
    if known := _PURPOSES.get(name) or _PURPOSES.get(last):
        return known
    if re.search(r"terminal(-server|-emulator)?$", last):
        return Purpose.TERMINAL
    return Purpose.CALCULATOR if last.endswith("alculator") else None
