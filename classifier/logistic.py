"""A small logistic regression that starts from known good weights, so that it is sound on a handful of examples."""

import numpy as np
from numpy.typing import NDArray


def sigmoid(logits: NDArray) -> NDArray:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def logit(chances: NDArray, margin: float = 1e-4) -> NDArray:
    return np.log((chances + margin) / (1 - chances + margin))


def fit_logistic(features: NDArray, outcomes: NDArray, weights: NDArray, start: NDArray, stiffness: float) -> NDArray:
    """Newton's method, with a penalty of `stiffness` for leaving `start`."""
    features, coefficients = features.astype(np.float64), start.astype(np.float64)

    def loss(candidate: NDArray) -> float:
        logits = features @ candidate
        fit = weights @ (np.logaddexp(0, logits) - outcomes * logits)
        return fit + stiffness / 2 * ((candidate - start) ** 2).sum()

    least = loss(coefficients)
    for _ in range(25):
        chances = sigmoid(features @ coefficients)
        gradient = features.T @ (weights * (outcomes - chances)) - stiffness * (coefficients - start)
        curvature = (features.T * (weights * chances * (1 - chances))) @ features + stiffness * np.eye(len(start))
        step = np.linalg.solve(curvature, gradient)
        while (reached := loss(coefficients + step)) > least and np.abs(step).max() > 1e-6:
            step /= 2
        coefficients, least = coefficients + step, reached
        if np.abs(step).max() < 0.02:
            break
    # Rounding keeps the last bits of a threaded BLAS out of the model.
    return coefficients.round(4).astype(np.float32)
