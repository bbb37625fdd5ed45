"""The library of *Neural Networks and Neural Language Models*."""

from nnbook.nn import Tensor, cross_entropy, no_grad, sigmoid, softmax

__all__ = ["Tensor", "cross_entropy", "no_grad", "sigmoid", "softmax"]
