import pytest

from assistant.core.objectives import Outcome, Status
from assistant.server.verdict import judge


@pytest.mark.parametrize(
    ("text", "status", "fields", "passed", "verified"),
    [
        ("verify that Total is visible", Status.SUCCESS, {"verified": True, "checks": 1}, True, True),
        ("save it as a.txt", Status.SUCCESS, {"verified": True}, True, False),
        ("tidy the heading", Status.SUCCESS, {"model_calls": 4}, True, False),
        ("Make sure that the chart looks right", Status.SUCCESS, {"model_calls": 4}, False, False),
        ("verify that Total is visible", Status.PREVIEWED, {"checks": 1}, False, False),
        ("delete it", Status.DECLINED, {}, False, False),
        ("verify that Total is visible and go on", Status.STOPPED, {"checks": 1}, False, False),
    ],
)
def test_a_test_passes_only_on_what_was_seen(text, status, fields, passed, verified):
    verdict = judge(text, Outcome("id", text, status, "Summary.", **fields))
    assert (verdict.passed, verdict.verified) == (passed, verified)
