import numpy as np

from nnbook import Tensor
from nnbook.nn.early_stopping import EarlyStopping
from nnbook.nn.layers import Sequential
from nnbook.nn.optimisers import AdamW, clip_grad_norm


def standardise_in_place(X_train, X_new):
    for j, column in enumerate(X_train.T):
        X_new[:, j] = (X_new[:, j] - column.mean()) / (column.std() or 1)
    return X_new


def clip_with_the_library(gradients, limit):
    parameters = [Tensor(part, requires_grad=True) for part in gradients]
    for parameter, part in zip(parameters, gradients, strict=True):
        parameter.grad = part
    clip_grad_norm(parameters, limit)
    return gradients


def clip_as_one_vector(gradients, limit):
    length = np.linalg.norm(np.concatenate([part.ravel() for part in gradients]))
    return tuple(part * min(1, limit / (length + 1e-6)) for part in gradients)


def stop_with_the_library(losses, patience):
    stopper, seen = EarlyStopping(Sequential(), patience), []
    for loss in losses:
        seen.append(loss)
        if stopper.should_stop(loss):
            break
    return [len(seen), np.argmin(seen) + 1]


def adamw_with_the_library(theta, slope, rate, decay, steps):
    parameter = Tensor(theta, requires_grad=True)
    optimiser = AdamW([parameter], lr=rate, weight_decay=decay)
    for _ in range(steps):
        parameter.grad = slope(parameter.data)
        optimiser.step()
    return parameter.data


OTHER_WAYS = {
    "standardise": [standardise_in_place],
    "clip-together": [clip_with_the_library, clip_as_one_vector],
    "stop-and-best": [stop_with_the_library],
    "dropout-backward": [lambda up, kept, p: np.where(kept, up / (1 - p), 0)],
    "adamw": [adamw_with_the_library],
}
