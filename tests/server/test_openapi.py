from tests.support.serving import TOKEN, Server, loopback_only


def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(tmp_path):
    from tests.support.fuzzing import fuzz

    with loopback_only() as namespace, Server(tmp_path, namespace=namespace) as server:
        result = fuzz(server, TOKEN, examples=3)
        assert result.returncode == 0, result.stdout + result.stderr
        assert server.curl("/api/tests").json, "no request got past the guard"
