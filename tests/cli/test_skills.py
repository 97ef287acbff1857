import json
import subprocess

from tests.support.operating import OPERATE
from tests.support.waiting import wait_for

FORM = """<label>Customer <input id=who></label>
<button onclick="out.append(who.value, ';')">Prepare</button><p id=out></p>"""


def listed(operate):
    return json.loads(operate("skills", "list", "--json").stdout)


def test_a_skill_is_taught_run_renamed_shared_and_forgotten(stage, operate, tmp_path):
    page = stage.browse(FORM)
    assert operate("skills", "teach", "bill Ana", "type Ana into Customer", "click Zebra").returncode == 1
    assert listed(operate) == []
    page.goto(FORM)
    taught = operate("skills", "teach", "bill Ana", "type Ana into Customer", "click Prepare")
    assert "bill {customer}" in taught.stdout
    assert operate.outcome("--prompt", "bill Bo")["status"] == "success"
    operate("skills", "rename", "bill Ana", "the usual")
    assert operate("skills", "run", "the usual").returncode == 0
    assert page.evaluate("out.textContent") == "Ana;Bo;Ana;"
    assert [(each["name"], each["successes"]) for each in listed(operate)] == [("the usual", 2)]

    shared, broken = tmp_path / "shared.toml", tmp_path / "broken.toml"
    broken.write_text("version = 99")
    operate("skills", "export", "the usual", shared)
    assert operate("skills", "export", "the usual", broken).returncode == 2
    operate("skills", "forget", "the usual")
    assert operate("skills", "show", "the usual").returncode == 2
    imported = operate("skills", "import", broken, shared)
    assert (imported.returncode, imported.stderr.count("\n")) == (2, 1)
    assert "newer Operate" in imported.stderr
    assert 'text = "{customer}"' in operate("skills", "show", "bill Cy").stdout


def test_a_recording_lasts_until_enter_is_pressed_in_its_terminal(stage, operate):
    page = stage.browse(FORM + "<script>who.focus()</script>")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([OPERATE, "skills", "record", "bill Ana", "--json"], env=operate.environment, **pipes) as run:
        next(line for line in run.stdout if "Press Enter" in line)
        stage.xdotool("type", "Ana")
        stage.xdotool("key", "Tab", "space")
        wait_for(lambda: page.evaluate("out.textContent"))
        run.communicate("\n")
    page.goto(FORM + "<script>who.focus()</script>")
    operate("--prompt", "bill Bo")
    assert wait_for(lambda: page.evaluate("out.textContent")) == "Bo;"
