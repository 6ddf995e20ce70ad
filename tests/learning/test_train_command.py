import pytest
from django.core.management import CommandError, call_command

from newsdesk.learning import plans
from newsdesk.learning.comparison import Comparison
from newsdesk.suggesting.advice import Adviser


def live_settings(desk):
    return Adviser(desk).version.model.settings


def test_results_go_to_standard_output_and_progress_to_standard_error(desk, archive, capsys):
    call_command("train")

    printed = capsys.readouterr()
    assert printed.out.startswith("Learned from 60 articles in ")
    assert printed.out.endswith("\nVersion 1 is now live.\n")
    assert "Reading the decisions" in printed.err


def test_an_empty_desk_gets_one_sentence(desk):
    with pytest.raises(CommandError, match=r"^There is nothing to learn from yet: .*\.$"):
        call_command("train")


def test_rules_only_goes_live_whatever_it_costs_and_stays_on(desk, trained, capsys, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Comparison, "clearly_worse", True)
        call_command("train", "--rules-only")
    assert "Version 2 is now live, and decides by its rules alone." in capsys.readouterr().out

    call_command("train")
    assert live_settings(desk).rules_only
    assert "--no-rules-only" in capsys.readouterr().err

    call_command("train", "--no-rules-only")
    assert not live_settings(desk).rules_only


@pytest.mark.parametrize("typed", ["de", "DE", "de-AT", "German"])
def test_the_desk_keeps_its_language(desk, archive, typed):
    call_command("train", "--language", typed)

    desk.refresh_from_db()
    assert (desk.language, live_settings(desk).language, plans.settings_of(desk).language) == ("de", "de", "de")


@pytest.mark.parametrize("typed", ["Germen", "", "ger"])
def test_an_unknown_language_changes_nothing(desk, typed):
    with pytest.raises(CommandError, match="not a known language"):
        call_command("train", "--language", typed, "--rules-only")

    desk.refresh_from_db()
    assert (desk.language, plans.settings_of(desk).rules_only) == ("en", False)
