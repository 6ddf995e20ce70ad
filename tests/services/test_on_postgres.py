import os
import subprocess
import sys


def test_the_tests_marked_postgres_pass_on_a_real_server(postgres, pytestconfig):
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-m", "postgres", "-p", "no:cacheprovider"],
        cwd=pytestconfig.rootpath,
        env=os.environ | {"NEWSDESK_TEST_DATABASE_URL": postgres.url()},
        capture_output=True,
        text=True,
    )

    assert run.returncode == 0, run.stdout + run.stderr
