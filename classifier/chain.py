"""The order of the links, and which earlier ones each may consult."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


def correlations(targets: NDArray) -> NDArray:
    labels = sparse.csr_array(targets, dtype=np.float64)
    rates = targets.mean(axis=0)
    covariances = (labels.T @ labels).toarray() / len(targets) - np.outer(rates, rates)
    spreads = np.sqrt(rates * (1 - rates)) + 1e-9
    result = covariances / np.outer(spreads, spreads)
    np.fill_diagonal(result, 1)
    return result


def chain_order(correlated: NDArray) -> list[int]:
    """The category that the others predict best goes last, and so on backwards (van Meeuwen 2013, chapter 4)."""
    # A diagonal cell of the inverse is 1 / (1 - R²), and dropping a category is a rank-one update of the inverse.
    inverse = np.linalg.inv(correlated + 1e-3 * np.eye(len(correlated)))
    # Only the diagonal and one row are needed at each step, so the updates are kept as factors and never applied.
    backwards, diagonal, factors = [], inverse.diagonal().copy(), np.zeros_like(inverse)
    for step in range(len(correlated)):
        last = int(np.argmax(diagonal.round(6)))
        backwards.append(last)
        factors[step] = (inverse[last] - factors[:step, last] @ factors[:step]) / np.sqrt(diagonal[last])
        diagonal -= factors[step] ** 2
    return backwards[::-1]


def chain_inputs(targets: NDArray, limit: int, allowed: NDArray | None = None) -> list[NDArray]:
    """For each link, the `limit` earlier links most correlated with it, of those that `allowed[link]` marks."""
    correlated = correlations(targets)
    order = np.array(chain_order(correlated), int)
    inputs = [order[:0]] * len(order)
    for position, link in enumerate(order):
        earlier = order[:position] if allowed is None else order[:position][allowed[link, order[:position]]]
        inputs[link] = earlier[np.argsort(-np.abs(correlated[link, earlier]), kind="stable")[:limit]]
    return inputs
