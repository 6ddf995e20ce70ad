"""Linear SVMs for many categories at once.

All categories share each pass over the articles, which is several times as fast as one LinearSVC after another.
LIBLINEAR's random state is also global, so its results would vary between runs on threads.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

STEPS = 7
"""Stopping this early is also a regulariser: more steps gain nothing on held-out articles."""


def fit_svms(
    vectors: sparse.csr_array, targets: NDArray, costs: NDArray, term_scales: NDArray, row_scales: NDArray
) -> tuple[NDArray, NDArray]:
    """Minimise the squared hinge loss by preconditioned conjugate gradients; return weights and biases.

    Category k sees `vectors[i, j] * term_scales[j, k] * row_scales[i, k]`, and pays `costs[i, k]` for an error.
    """
    signs = np.where(targets, np.float32(1), np.float32(-1))
    weights = np.zeros_like(term_scales)
    biases = np.full(targets.shape[1], -1, np.float32)
    errors = signs - biases

    curvature = costs * np.where(targets, np.float32(0.2), np.float32(0.06))
    squares = sparse.csr_array((vectors.data**2, vectors.indices, vectors.indptr), shape=vectors.shape)
    damping = 1 / (1 + term_scales**2 * (squares.T @ (curvature * row_scales**2)))
    bias_damping = 1 / (1 + curvature.sum(axis=0))

    direction, bias_direction = np.zeros_like(weights), np.zeros_like(biases)
    last_descent, last_bias_descent, last_slope = direction, bias_direction, np.ones_like(biases)
    for _ in range(STEPS):
        pull = 2 * costs * errors * (errors * signs > 0)
        gradient, bias_gradient = term_scales * (vectors.T @ (pull * row_scales)) - weights, pull.sum(axis=0)
        descent, bias_descent = gradient * damping, bias_gradient * bias_damping
        slope = _dots(gradient, descent) + bias_gradient * bias_descent
        overlap = _dots(gradient, last_descent) + bias_gradient * last_bias_descent
        momentum = np.maximum(0, (slope - overlap) / (last_slope + 1e-12))
        direction, bias_direction = descent + momentum * direction, bias_descent + momentum * bias_direction
        last_descent, last_bias_descent, last_slope = descent, bias_descent, slope

        # Scores are linear along the direction, so the line search needs no further pass over the words.
        change = (vectors @ (term_scales * direction)) * row_scales + bias_direction
        length, lean, step = _dots(direction, direction), _dots(weights, direction), np.zeros_like(biases)
        for _ in range(2):
            active = 2 * costs * change * (errors * signs > 0)
            move = (_dots(active, errors) - lean - step * length) / (_dots(active, change) + length + 1e-12)
            errors -= move * change
            step += move
        weights += step * direction
        biases += step * bias_direction
    return weights, biases


def _dots(left: NDArray, right: NDArray) -> NDArray:
    return np.einsum("ij,ij->j", left, right)
