"""Runs pytest on a throwaway PostgreSQL server: `python -m tests.services.on_postgres tests/review -x`."""

import os
import subprocess
import sys

from tests.services.servers import throwaway_postgres

if __name__ == "__main__":
    with throwaway_postgres() as server:
        environment = os.environ | {"NEWSDESK_TEST_DATABASE_URL": server.url()}
        sys.exit(subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=environment))
