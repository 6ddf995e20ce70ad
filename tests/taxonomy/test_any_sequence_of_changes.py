"""Whatever admins do to the tree and the models, in any order, everything still points at the right categories.

What is right is worked out from the rows themselves, without `Tree`.
"""

from collections import Counter
from contextlib import suppress
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

import classifier
from classifier import CategoryCondition, Rule
from newsdesk.core.errors import Refusal
from newsdesk.learning.examples import desk_examples
from newsdesk.review.category_usage import article_counts
from newsdesk.review.models import Decision
from newsdesk.suggesting import shown, versions
from newsdesk.suggesting.advice import Adviser
from newsdesk.suggesting.models import Suggestion
from newsdesk.taxonomy.draft import RECORDED_FIELDS
from newsdesk.taxonomy.editing import Details
from newsdesk.taxonomy.models import Category
from newsdesk.taxonomy.tree import tree_of
from tests.stories import BEATS, story_about
from tests.tree_changes import change, import_text

PICK = st.integers(0, 59)
# Few names, so that they clash. No story mentions them.
NAME = st.sampled_from(["Alpha", "Beta", "Gas", "Wind"])


class Rows:
    def __init__(self):
        self.by_key = {row.key: row for row in Category.objects.order_by("created", "code")}

    def target(self, key):
        return self.target(self.by_key[key].merged_into_id) if self.by_key[key].merged_into_id else key

    def parent(self, key):
        return self.by_key[key].parent_id

    def is_offered(self, key):
        row = self.by_key.get(key)
        return bool(row) and not (
            row.retired or row.merged_into_id or (row.parent_id and not self.is_offered(row.parent_id))
        )

    def path(self, key):
        row = self.by_key[self.target(key)]
        return f"{self.by_key[row.parent_id].name} > {row.name}" if row.parent_id else row.name

    def most_specific(self, keys):
        targets = list(dict.fromkeys(map(self.target, keys)))
        return [key for key in targets if key not in map(self.parent, targets)]

    def state(self):
        return {key: [getattr(row, field) for field in RECORDED_FIELDS] for key, row in self.by_key.items()}


class Desk(RuleBasedStateMachine):
    def __init__(self, cast):
        super().__init__()
        self.cast, self.desk = cast, cast.desk
        self.savepoint = transaction.savepoint()
        self.decided = dict(Decision.objects.values_list("pk", "categories"))
        self.live = cast.versions[-1]
        self.rows = Rows()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def key(self, pick):
        keys = list(self.rows.by_key)
        return keys[pick % len(keys)]

    def attempt(self, action, *arguments, then_undo=False):
        """A refused change leaves no trace. A saved one is announced, and an undo restores the very same tree."""
        before, log = self.rows.state(), self.desk.events.filter(kind="category.changed")
        logged = log.count()
        try:
            saved = change(self.desk, action, *arguments)
        except Refusal:
            saved = None
        self.rows = Rows()
        after = self.rows.state()
        if not saved:
            assert (after, log.count()) == (before, logged)
            return False
        touched = {key for key in before | after if before.get(key) != after.get(key)}
        assert (log.last().data["action"], set(log.last().data["keys"])) == (action, touched)
        if then_undo:
            change(self.desk, "undo", saved.pk)
            self.rows = Rows()
            assert self.rows.state() == before
        return not then_undo

    @rule(parent=st.none() | PICK, name=NAME, undo=st.booleans())
    def add(self, parent, name, undo):
        parent_key = None if parent is None else self.key(parent)
        self.attempt("add", parent_key, Details(name, keywords=["officials"] * undo), then_undo=undo)

    @rule(pick=PICK, name=NAME, undo=st.booleans())
    def rename(self, pick, name, undo):
        if self.attempt("edit", key := self.key(pick), Details(name, keywords=["talks"]), then_undo=undo):
            assert self.rows.path(key).endswith(name)

    @rule(pick=PICK, parent=st.none() | PICK, undo=st.booleans())
    def move(self, pick, parent, undo):
        key, parent_key = self.key(pick), None if parent is None else self.key(parent)
        if self.attempt("move", key, parent_key, then_undo=undo):
            assert self.rows.parent(key) == parent_key

    @rule(pick=PICK, into=PICK, undo=st.booleans())
    def merge(self, pick, into, undo):
        key, target = self.key(pick), self.key(into)
        if self.attempt("merge", key, target, then_undo=undo):
            assert self.rows.target(key) == target

    @rule(pick=PICK, action=st.sampled_from(["retire", "restore", "delete"]), undo=st.booleans())
    def retire_restore_or_delete(self, pick, action, undo):
        if self.attempt(action, key := self.key(pick), then_undo=undo):
            assert self.rows.is_offered(key) == (action == "restore")

    @rule(pick=PICK, parent=PICK, name=NAME)
    def import_a_file(self, pick, parent, name):
        code, parent_code = (self.rows.by_key[self.key(each)].code for each in (pick, parent))
        with suppress(Refusal):
            import_text(
                self.desk, f"code,parent,name\n{code},{parent_code},{name}\nnew-{pick},{parent_code},New {pick}"
            )
        self.rows = Rows()

    @precondition(lambda self: self.desk.category_changes.exists())
    @rule(pick=PICK)
    def undo_any_change(self, pick):
        recorded = list(self.desk.category_changes.values_list("pk", flat=True))
        self.attempt("undo", recorded[pick % len(recorded)])

    @rule(picks=st.lists(PICK, min_size=1, max_size=3))
    def decide(self, picks):
        chosen = [self.rows.by_key[self.key(pick)] for pick in picks]
        decision = self.cast.file_under(self.cast.new_article(), *chosen)
        assert decision.categories == self.rows.most_specific(category.key for category in chosen)
        self.decided[decision.pk] = decision.categories

    @rule()
    def switch_to_the_other_model(self):
        [self.live] = [version for version in self.cast.versions if version is not self.live]
        versions.go_live(self.live)

    @rule()
    def let_the_worker_run(self):
        self.cast.work()

    @invariant()
    def decisions_are_untouched_and_read_as_todays_categories(self):
        connection.check_constraints(["taxonomy_category", "review_filing", "suggesting_suggestion"])
        assert dict(Decision.objects.values_list("pk", "categories")) == self.decided
        rows, tree, counts, labels = self.rows, tree_of(self.desk), Counter(), []
        for keys in self.decided.values():
            chosen = rows.most_specific(keys)
            assert [node.path for node in tree.labels(keys)] == [rows.path(key) for key in chosen]
            counts.update({*chosen, *filter(None, map(rows.parent, chosen))})
            labels.append(sorted(filter(rows.is_offered, chosen)))
        assert +article_counts(tree) == counts
        assert sorted(sorted(example.categories) for example in desk_examples(self.desk).examples) == sorted(labels)

    @invariant()
    def waiting_suggestions_and_their_rules_name_todays_categories(self):
        rows, tree = self.rows, tree_of(self.desk)
        for stored in shown.current_sets(article.pk for article in self.cast.waiting.values()):
            seen = shown.show_set(stored, tree)
            assert all(rows.is_offered(each.category.key) for each in seen.suggestions + seen.alternatives)
            sure = [made for made in stored.suggestions.all() if not made.best_guess]
            standing = [made.category_id for made in sure if rows.is_offered(rows.target(made.category_id))]
            assert [each.category.key for each in seen.suggestions if not each.best_guess] == rows.most_specific(
                standing
            )
            for each in seen.suggestions:
                made = next(m for m in stored.suggestions.all() if rows.target(m.category_id) == each.category.key)
                named = (step["category"] for step in made.rule["conditions"] if step["kind"] == "category")
                assert all(rows.path(key) in each.rule.text for key in named)

    @invariant()
    def the_live_model_answers_under_todays_tree(self):
        rows, beats = self.rows, self.cast.beats_known_to[self.live.number]
        predictions = Adviser(self.desk).predict([self.cast.waiting[beat] for beat in beats])
        for beat, prediction in zip(beats, predictions, strict=True):
            assert all(rows.is_offered(made.category) for made in prediction.suggestions + prediction.alternatives)
            keys = [made.category for made in prediction.suggestions]
            assert keys == rows.most_specific(keys)
            implied = {*keys, *map(rows.parent, keys)}
            if rows.is_offered(expected := rows.target(getattr(self.cast.categories, beat).key)):
                assert expected in implied
            for step in (step for made in prediction.suggestions for step in made.rule.conditions):
                assert not isinstance(step, CategoryCondition) or step.present == (step.category in implied)


@pytest.fixture
def cast(desk, categories, live_model, new_article, file_under, work):
    """Two models, of which the older has never heard of Markets, and a filed and a waiting story for each beat."""
    older_beats = [beat for beat in BEATS if beat != "markets"]
    examples = [
        classifier.Example(classifier.Document(*story_about(beat, number=n)), frozenset([vars(categories)[beat].key]))
        for beat in older_beats
        for n in range(15)
    ]
    known = [classifier.Category(c.key, c.name, c.parent_id) for c in vars(categories).values() if c.code != "markets"]
    older = versions.store_version(desk, classifier.train(examples, known), example_count=len(examples))
    for beat in BEATS:
        file_under(new_article(*story_about(beat, number=20)), getattr(categories, beat))
    file_under(new_article(), categories.oil, categories.gas, categories.markets)
    waiting = {beat: new_article(*story_about(beat, number=31)) for beat in BEATS}
    work()
    chained = Rule((CategoryCondition(categories.oil.key, present=False),), False, 12, 3)
    assert Suggestion.objects.filter(category=categories.gas).update(rule=chained.to_dict())
    return SimpleNamespace(
        desk=desk,
        categories=categories,
        versions=[older, live_model],
        beats_known_to={older.number: older_beats, live_model.number: list(BEATS)},
        waiting=waiting,
        new_article=new_article,
        file_under=file_under,
        work=work,
    )


def test_everything_points_at_the_right_categories_after_any_sequence_of_changes(cast):
    # Shrinking a failure would replay the database for minutes.
    briefly = settings(max_examples=12, stateful_step_count=25, phases=[Phase.generate])
    run_state_machine_as_test(lambda: Desk(cast), settings=briefly)
