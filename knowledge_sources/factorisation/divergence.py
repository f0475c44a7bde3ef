"""The beta-divergence between data and a model of it, and the two terms of its gradient.

Beta 2 is half the squared Euclidean distance, 1 is Kullback-Leibler and 0 is Itakura-Saito.
Nothing here knows how the model was made, so any shape and any model will do.
"""

import numpy as np

from knowledge_sources.units import Floats

EUCLIDEAN, KULLBACK_LEIBLER, ITAKURA_SAITO = 2.0, 1.0, 0.0
# Added to a model before dividing by it. Scale the data so that this is nothing beside them.
FLOOR = 1e-12


def divergence(data: Floats, model: Floats, beta: float) -> float:
    """The beta-divergence of `model` from `data`, summed in double precision."""
    return float(divergences(data, model, beta).sum(dtype=np.float64))


def divergences(data: Floats, model: Floats, beta: float) -> Floats:
    """The beta-divergence in each cell. For Itakura-Saito it is minus a log-likelihood."""
    if beta == EUCLIDEAN:
        return np.asarray(np.square(data - model) / 2)
    data, model, beta = data + FLOOR, model + FLOOR, float(beta)
    if beta == KULLBACK_LEIBLER:
        return np.asarray(data * np.log(data / model) - data + model)
    if beta == ITAKURA_SAITO:
        ratio = data / model
        return np.asarray(ratio - np.log(ratio) - 1)
    across = model ** (beta - 1) * ((beta - 1) * model - beta * data)
    return np.asarray((data**beta + across) / (beta * (beta - 1)))


def ratio(data: Floats, model: Floats, floor: float = FLOOR) -> Floats:
    """`data` over `model`, which is overwritten: the E-step of PLCA, and KL's upward term."""
    model += floor
    return np.divide(data, model, out=model)


def gradient_terms(data: Floats, model: Floats, beta: float) -> tuple[Floats, Floats | None]:
    """(up, down) in each cell, where the gradient by the model is down - up. Overwrites `model`.

    `up` is data * model**(beta - 2) and `down` is model**(beta - 1). For Kullback-Leibler `down`
    is all ones and is given as None, since a sum is cheaper than a product with ones.
    """
    if beta == EUCLIDEAN:
        return data, model
    if beta == KULLBACK_LEIBLER:
        return ratio(data, model), None
    model += FLOOR
    inverse = np.divide(1, model, out=model)
    up = data * inverse
    down = inverse if beta == ITAKURA_SAITO else np.power(inverse, 1 - float(beta), out=inverse)
    up *= down
    return up, down
