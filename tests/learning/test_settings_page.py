from dataclasses import fields, replace

import pytest

from classifier import Settings
from newsdesk.learning import plans
from newsdesk.learning.forms import SettingsForm

ADDRESS = "/manage/classifier/"


@pytest.fixture
def save(desk, admin, client_of):
    def post(**typed):
        shown = {field.name: field.value() for field in SettingsForm(plans.settings_of(desk))}
        return client_of(admin).post(ADDRESS, {name: v for name, v in (shown | typed).items() if v is not False})

    return post


def test_every_field_is_a_setting_of_the_classifier():
    assert set(SettingsForm.base_fields) <= {setting.name for setting in fields(Settings)}


def test_saving_keeps_the_settings_that_the_page_does_not_show(desk, archive, save):
    tuned = Settings(language="de", cost=7.0, blocklist=("said",))
    plans.save_settings(desk, tuned)

    save(rules_only=True, train="")

    desk.refresh_from_db()
    assert plans.settings_of(desk) == replace(tuned, rules_only=True)
    assert desk.jobs.filter(name="train").count() == 1


def test_blocked_words_can_be_typed_in_any_common_way(desk, save):
    save(blocklist="said, Wednesday;\r\n“last week”\n\nwednesday ,")

    assert plans.settings_of(desk).blocklist == ("last week", "said", "wednesday")


def test_a_value_out_of_range_saves_nothing_and_says_why(desk, save):
    page = save(tree_leaves=1, rules_only=True)

    assert page.context["form"].errors["tree_leaves"][0].startswith("This must be a whole number from 2 to ")
    assert plans.settings_of(desk) == Settings()


def test_going_back_to_the_defaults_keeps_the_everyday_choices(desk, admin, client_of):
    plans.save_settings(desk, Settings(blocklist=("said",), preference="miss_less", cost=7.0, tree_leaves=5))

    client_of(admin).post(f"{ADDRESS}reset/")

    assert plans.settings_of(desk) == Settings(blocklist=("said",), preference="miss_less")


def test_the_page_shows_the_cost_of_rules_only_and_what_is_still_to_take_effect(desk, trained, admin, client_of):
    plans.set_blocked(desk, "Wednesday", True)

    page = client_of(admin).get(ADDRESS)

    assert f"<b>{100 * trained.report.rules_only_f1:.1f}</b> out of 100 with rules only" in page.text
    assert [(change.label, change.after) for change in page.context["pending"]] == [("Blocked words", "Wednesday")]


def test_a_desk_with_nothing_to_learn_from_is_not_led_into_a_failed_run(desk, save, admin, client_of):
    save(rules_only=True, train="")

    assert (plans.settings_of(desk).rules_only, desk.jobs.count()) == (True, 0)
    assert "Train now" not in client_of(admin).get("/manage/models/").text
