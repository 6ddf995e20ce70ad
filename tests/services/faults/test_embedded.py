"""`newsdesk serve` on SQLite, while things go wrong."""

import resource

import pytest

from tests.services.faults.newsroom import PATIENCE, Newsroom
from tests.services.servers import wait_until

pytestmark = pytest.mark.xdist_group("embedded")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Newsroom(tmp_path_factory.mktemp("embedded")) as site:
        site.prepare()
        site.start("serve")
        site.open()
        yield site


def test_the_server_is_killed_mid_batch_and_mid_training(site):
    with site.at_work():
        with site.halted("training") as training:
            site.admin.post("/manage/models/train/")
            training()
            # Only now, since a halted batch holds SQLite's one write lock.
            with site.halted("batch") as batch:
                batch()
                site.kill("serve")
        site.start("serve")

    assert "The worker stopped" in site.end_of_training()[1]
    site.train()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can limit another process's files")
def test_the_disk_fills_during_training(site):
    def allow_files_up_to(size, process):
        resource.prlimit(process, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    server = site.processes["serve"].pid
    site.setbacks.clear()
    with site.at_work():
        with site.halted("training") as reached:
            site.admin.post("/manage/models/train/")
            # Every write now fails, as on a full disk, and the test needs no right to mount one.
            allow_files_up_to(0, trainer := reached())
            allow_files_up_to(0, server)
        wait_until(lambda: site.setbacks[503] > 20, "clients are told to try again", PATIENCE)
        assert site.admin.get("/articles/").ok
        allow_files_up_to(resource.RLIM_INFINITY, server)
        allow_files_up_to(resource.RLIM_INFINITY, trainer)

    assert site.end_of_training()[0] == "done"
    assert site.value("PRAGMA integrity_check") == "ok"
