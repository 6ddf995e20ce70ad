import numpy as np
import pytest
from scipy import stats

from classifier.evaluation.significance import anova, corrected_t_test, difference

GAINS = np.array([0.02, 0.01, 0.03, -0.01, 0.02, 0.015, 0.0, 0.025, 0.01, -0.005])


def test_without_overlap_it_is_the_paired_t_test():
    plain = stats.ttest_1samp(GAINS, 0)

    assert difference(GAINS, 0).p == pytest.approx(plain.pvalue)
    assert GAINS.mean() + difference(GAINS, 0).margin == pytest.approx(plain.confidence_interval().high)


def test_overlapping_folds_turn_a_marginal_win_into_noise():
    t = GAINS.mean() / np.sqrt((1 / 10 + 1 / 9) * GAINS.var(ddof=1))

    assert corrected_t_test(GAINS, 1 / 9)[0] == pytest.approx(2 * stats.t.sf(t, 9))
    assert difference(GAINS, 0).is_win
    assert not difference(GAINS, 1 / 9).is_win


def test_so_does_being_one_of_many_comparisons():
    assert not difference(GAINS, 0, comparisons=10).is_win


def test_equal_scores_are_no_difference():
    assert difference(np.zeros(10), 1 / 9).p == 1
    assert [effect.p for effect in anova(np.full((2, 3, 5), 0.7), "ab", 1 / 4)] == [1, 1, 1]


def test_anova_of_two_levels_is_the_corrected_t_test():
    (effect,) = anova(np.array([np.zeros(10), GAINS]), ["a"], 1 / 9)

    assert effect.p == pytest.approx(difference(GAINS, 1 / 9).p)


def test_anova_of_three_levels_matches_the_textbook_sums_of_squares():
    scores = np.array([[1.0, 2, 3, 4], [2, 4, 4, 6], [5, 4, 6, 9]])
    between = 4 * ((scores.mean(axis=1) - scores.mean()) ** 2).sum()
    residual = ((scores - scores.mean(axis=0) - scores.mean(axis=1)[:, None] + scores.mean()) ** 2).sum()

    (effect,) = anova(scores, ["a"], 0)

    assert (effect.degrees, effect.error_degrees) == (2, 6)
    assert effect.f == pytest.approx(between / 2 / (residual / 6))


def test_anova_finds_a_planted_effect_and_interaction_and_nothing_else():
    chance = np.random.default_rng(0)
    scores = chance.normal(0, 0.01, (3, 2, 2, 10)) + chance.normal(0.7, 0.1, 10)
    scores += np.array([0, 0.03, 0.06])[:, None, None, None] + 0.02 * np.array([[1, -1], [-1, 1]])[:, :, None]

    effects = anova(scores, "abc", 1 / 9)

    assert [effect.factors for effect in effects if effect.p < 0.05] == [("a",), ("b", "c")]
    assert sum(effect.share for effect in effects) == pytest.approx(1)


def test_levels_that_always_score_alike_do_not_count_as_more_evidence():
    (effect,) = anova(np.array([np.zeros(10), GAINS, GAINS, GAINS]), ["a"], 1 / 9)

    assert effect.p == pytest.approx(difference(GAINS, 1 / 9).p)
