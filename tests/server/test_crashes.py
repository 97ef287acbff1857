from tests.support.crashing import crash_test


def test_no_accepted_job_is_lost_or_run_twice_when_the_server_is_killed(stage, tmp_path):
    tally = crash_test(stage, tmp_path, jobs=18, clients=6, kills=2)
    assert (tally.accepted, tally.lost, tally.twice) == (18, [], [])
    assert tally.interrupted <= 2
