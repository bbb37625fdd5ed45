"""Units, networks and the ways they learn. The names in `__all__` are the public ones."""

from nnbook.namesakes import make_callable
from nnbook.nn import (
    activations,
    adversarial,
    attention,
    functional,
    hopfield,
    losses,
    perceptron,
    recall,
    tensor,
    unit,
)
from nnbook.nn.activations import identity, relu_slope, sigmoid_slope, step, tanh_slope
from nnbook.nn.attention import SelfAttention, causal_mask
from nnbook.nn.autoencoder import Autoencoder, principal_components, project
from nnbook.nn.bags import Bags, EmbeddingBag, embedding_bag
from nnbook.nn.batches import Batches
from nnbook.nn.checkpoint import Checkpoint
from nnbook.nn.convolution import ConvolutionalClassifier, convolve, max_pool
from nnbook.nn.costs import (
    binary_cross_entropy_with_logits,
    cross_entropy,
    hinge_loss,
    l1_loss,
    mse_loss,
)
from nnbook.nn.dispatch import log_softmax, relu, sigmoid, softmax, tanh
from nnbook.nn.early_stopping import EarlyStopping
from nnbook.nn.feedforward import Layer, affine, forward
from nnbook.nn.functional import gelu
from nnbook.nn.gradient_check import check_gradient, gradcheck, numerical_gradient
from nnbook.nn.graph import topological_order, unbroadcast
from nnbook.nn.history import Diverged, History
from nnbook.nn.initialisers import kaiming_normal, normal, xavier_normal
from nnbook.nn.large_tables import SparseAdamW
from nnbook.nn.layers import Dropout, Embedding, Linear, Sequential, UnbiasedLinear
from nnbook.nn.losses import (
    absolute_error,
    binary_cross_entropy,
    binary_cross_entropy_from_logits,
    categorical_cross_entropy,
    cross_entropy_from_logits,
    hinge,
    squared_error,
)
from nnbook.nn.metrics import (
    accuracy,
    confusion_matrix,
    f1_score,
    macro_f1,
    precision_recall_f1,
)
from nnbook.nn.module import Module
from nnbook.nn.optimisers import SGD, Adam, AdamW, Optimiser, RMSprop, clip_grad_norm
from nnbook.nn.output_losses import linear_cross_entropy, sampled_cross_entropy
from nnbook.nn.padding import Padded, PaddedBatches, pad
from nnbook.nn.recurrent_layers import GRU, LSTM, RNN
from nnbook.nn.recurrent_sequences import gru_sequence, lstm_sequence, rnn_sequence
from nnbook.nn.recurrent_steps import gru_step, lstm_step, rnn_step
from nnbook.nn.schedules import constant, cosine_decay, linear_decay, with_warmup
from nnbook.nn.speed import steady_speed
from nnbook.nn.tensor import Tensor, no_grad, result
from nnbook.nn.toy_data import circles, spirals, xor_points
from nnbook.nn.training import evaluate, fit, train_step
from nnbook.nn.transformer_block import Block, LayerNorm
from nnbook.nn.unit import weighted_sum

make_callable(attention, unit)

__all__ = [
    "GRU",
    "LSTM",
    "RNN",
    "SGD",
    "Adam",
    "AdamW",
    "Autoencoder",
    "Bags",
    "Batches",
    "Block",
    "Checkpoint",
    "ConvolutionalClassifier",
    "Diverged",
    "Dropout",
    "EarlyStopping",
    "Embedding",
    "EmbeddingBag",
    "History",
    "Layer",
    "LayerNorm",
    "Linear",
    "Module",
    "Optimiser",
    "Padded",
    "PaddedBatches",
    "RMSprop",
    "SelfAttention",
    "Sequential",
    "SparseAdamW",
    "Tensor",
    "UnbiasedLinear",
    "absolute_error",
    "accuracy",
    "activations",
    "adversarial",
    "affine",
    "attention",
    "binary_cross_entropy",
    "binary_cross_entropy_from_logits",
    "binary_cross_entropy_with_logits",
    "categorical_cross_entropy",
    "causal_mask",
    "check_gradient",
    "circles",
    "clip_grad_norm",
    "confusion_matrix",
    "constant",
    "convolve",
    "cosine_decay",
    "cross_entropy",
    "cross_entropy_from_logits",
    "embedding_bag",
    "evaluate",
    "f1_score",
    "fit",
    "forward",
    "functional",
    "gelu",
    "gradcheck",
    "gru_sequence",
    "gru_step",
    "hinge",
    "hinge_loss",
    "hopfield",
    "identity",
    "kaiming_normal",
    "l1_loss",
    "linear_cross_entropy",
    "linear_decay",
    "log_softmax",
    "losses",
    "lstm_sequence",
    "lstm_step",
    "macro_f1",
    "max_pool",
    "mse_loss",
    "no_grad",
    "normal",
    "numerical_gradient",
    "pad",
    "perceptron",
    "precision_recall_f1",
    "principal_components",
    "project",
    "recall",
    "relu",
    "relu_slope",
    "result",
    "rnn_sequence",
    "rnn_step",
    "sampled_cross_entropy",
    "sigmoid",
    "sigmoid_slope",
    "softmax",
    "spirals",
    "squared_error",
    "steady_speed",
    "step",
    "tanh",
    "tanh_slope",
    "tensor",
    "topological_order",
    "train_step",
    "unbroadcast",
    "unit",
    "weighted_sum",
    "with_warmup",
    "xavier_normal",
    "xor_points",
]
