"""Schemathesis against a server's own OpenAPI document. It loads this file as its hooks too."""

import os
import subprocess
import sys
from pathlib import Path

import schemathesis


@schemathesis.hook
def before_call(context, case, kwargs):
    """Random words must never be run as a program."""
    if isinstance(case.body, dict) and isinstance(case.body.get("launch"), list) and case.body["launch"]:
        case.body["launch"] = ["false", *case.body["launch"]]


def fuzz(server, token, examples):
    command = [*server.namespace, Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    command += ["-H", f"Authorization: Bearer {token}", "--max-examples", str(examples), "--seed", "1", "--no-color"]
    command += ["--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"]
    command += ["--generation-database", "none", "--suppress-health-check", "all", "--request-timeout", "120"]
    environment = {"PATH": os.environ["PATH"], "SCHEMATHESIS_HOOKS": "tests.support.fuzzing"}
    environment["PYTHONPATH"] = str(Path(__file__).parents[2])
    return subprocess.run(command, env=environment, cwd=server.folder, capture_output=True, text=True, check=False)
