import json
import os
import subprocess

from tests.support.operating import OPERATE


def test_a_model_is_pulled_listed_and_removed(tmp_path):
    def models(*arguments, **variables):
        environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path), **variables}
        return subprocess.run(
            [OPERATE, "models", *arguments], env=environment, capture_output=True, text=True, check=False
        )

    def state():
        return next(row["state"] for row in json.loads(models("list", "--json").stdout) if row["name"] == voice)

    voice = "en_US-john-medium"
    offline = models("pull", voice, HF_HUB_OFFLINE="1")
    assert (offline.returncode, offline.stderr.strip().count("\n")) == (1, 0)
    assert models("pull", voice).returncode == 0
    assert state() == "downloaded"
    assert models("remove", voice).returncode == 0
    assert not list(tmp_path.rglob("*.onnx"))
    assert models("pull", "no-such-model").returncode == 2
