import pytest
from django.db import IntegrityError, connection

from newsdesk.taxonomy.models import Category
from newsdesk.taxonomy.tree import tree_of


def test_the_database_refuses_a_third_level(desk, categories):
    third = Category.objects.create(desk=desk, name="Brent", parent_id=categories.oil.key)

    with pytest.raises(IntegrityError):
        connection.check_constraints()
    third.delete()


def test_a_name_may_repeat_only_under_another_parent(desk, categories):
    Category.objects.create(desk=desk, name="Oil", parent=categories.markets)

    with pytest.raises(IntegrityError):
        Category.objects.create(desk=desk, name=" OIL", parent=categories.fuels)


def test_labels_follow_merges_and_leave_out_implied_parents(desk, categories):
    categories.gas.merged_into = categories.oil
    categories.gas.save()

    stored = [categories.fuels.key, categories.gas.key, categories.markets.key, categories.oil.key]
    assert [node.path for node in tree_of(desk).labels(stored)] == ["Fuels > Oil", "Markets"]
