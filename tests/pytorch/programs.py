"""Short random programs, as lines of source that run both here and in PyTorch.

Each function below gives one line, for the tensors that exist so far. Where the two
libraries spell something differently, the line calls a name that each side defines.
"""

import numpy as np

SHAPES = [(), (3,), (1, 3), (3, 1), (3, 3), (2, 3), (2, 3, 3)]
OPTIMISERS = [
    "SGD({}, lr=0.1)",
    "SGD({}, lr=0.1, momentum=0.9, weight_decay=0.1)",
    "RMSprop({}, lr=0.01, eps=1e-3)",
    "Adam({}, lr=0.1, eps=1e-3)",
    "AdamW({}, lr=0.1, eps=1e-3)",
]
PARAMETERS = ["a", "b", "c"]


class Writer:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.shapes = {}  # of the tensors that a line may use; the runner fills it in

    def pick(self, options):
        options = list(options)
        return options[self.rng.integers(len(options))]

    def numbers(self, shape):
        """Whole numbers half of the time, which brings zeros and ties."""
        if self.rng.random() < 0.5:
            return self.rng.integers(-2, 4, shape).tolist()
        return self.rng.uniform(-2, 2, shape).round(2).tolist()

    def opening(self):
        for name in PARAMETERS:
            yield f"{name} = parameter({self.numbers(self.pick(SHAPES))})"
        yield f"k = constant({self.numbers(self.pick(SHAPES))})"
        yield f"first = {self.pick(OPTIMISERS).format('[a, b]')}"
        yield f"second = {self.pick(OPTIMISERS).format('[c]')}"

    def tensor(self):
        names = list(self.shapes)
        return self.pick(names[-3:] if self.rng.random() < 0.5 else names)

    def operand(self):
        kind = self.rng.random()
        if kind < 0.6:
            return self.tensor()
        if kind < 0.8:
            return f"({self.numbers(())})"
        return f"array({self.numbers(self.pick(SHAPES[:5]))})"

    def axis(self, name):
        count = max(len(self.shapes[name]), 1)
        return self.rng.integers(-count, count)

    def condition(self, name):
        sides = [name, self.pick([name, "0", "1", self.operand()])]
        self.rng.shuffle(sides)
        return f" {self.pick(['==', '!=', '<', '<=', '>', '>='])} ".join(sides)

    def place(self, name):
        fixed = ["0", "-1", "1:", "::2", "None", "..., 0", ":, None", "[0, 0, -1]"]
        more = ["[0, 0], [-1, -1]", "array([[0], [0]])", f"{name} > 0", f"{name} != 0"]
        return self.pick([*fixed, *more, f"argmax({name}, {self.axis(name)})"])

    def expression(self):
        x, y = self.tensor(), self.operand()
        sign, axis = self.pick(["+", "-", "*", "/", "@", "**"]), self.axis(x)
        keep = self.pick([True, False])
        function = self.pick(["tanh", "sigmoid", "relu", "exp", "log", "sqrt", "abs"])
        return self.pick(
            [
                *[f"{x} {sign} {y}", f"{y} {sign} {x}"] * 3,
                *[f"{x}[{self.place(x)}]", f"F.{function}({x})"] * 2,
                f"F.{self.pick(['softmax', 'log_softmax'])}({x}, {axis})",
                f"{x}.{self.pick(['sum', 'mean'])}({axis}, {keep})",
                f"{x}.{self.pick(['sum', 'mean', 'max', 'min', 'squeeze'])}()",
                f"amax({x}, {axis}, {keep})",
                f"F.where({self.condition(x)}, {x}, {y})",
                f"{x} * ({self.condition(x)})",
                f"F.{self.pick(['cat', 'stack'])}([{x}, {self.tensor()}], {axis})",
                self.pick([f"-{x}", f"abs({x})", f"{x}.detach()", f"sum({x})"]),
                self.pick([f"{x}.reshape(-1)", f"{x}.unsqueeze({axis})"]),
                f"{x}.transpose(0, -1)",
                f"cross_entropy({x}, array({self.pick([[0, 2], [1, -100, 1]])}))",
            ]
        )

    def computation(self):
        """A new tensor, perhaps changed in place before anything else can see it."""
        sign = self.pick(["+", "-", "*", "/"])
        return self.pick(
            [
                *[f"NEW = {self.expression()}"] * 6,
                f"NEW = {self.tensor()} + 1; NEW {sign}= {self.operand()}",
                f"with no_grad(): NEW = 1 * ({self.expression()})",
            ]
        )

    def question(self):
        x = self.tensor()
        asked = [self.condition(x), f"argmax({x}, {self.axis(x)})", f"len({x})"]
        return f"NEW = {self.pick([*asked, f'float({x}.detach())', f'1 in {x}'])}"

    def gradient(self):
        x = self.tensor()
        weights = self.rng.uniform(0.5, 1.5, self.shapes[x]).round(2).tolist()
        return f"backward(({x} * array({weights})).sum())"

    def update(self):
        p, optimiser = self.pick(PARAMETERS), self.pick(["first", "second"])
        sign = self.pick(["+", "-", "*", "/"])
        return self.pick(
            [
                *[f"{optimiser}.step()"] * 6,
                *[f"{optimiser}.zero_grad()"] * 2,
                f"{p}.data {sign}= 2",
                f"{p}.data = like({p}, {self.numbers(self.shapes[p])})",
                f"{p}.data[{self.pick(['0', '...'])}] = 1.5",
                f"{p} {sign}= 2",
                f"with no_grad(): {p} {sign}= 2",
                f"with no_grad(): {p} -= 0.1 * {p}.grad",
                f"with no_grad(): {p}[0] {sign}= 2",
                f"{p}.requires_grad = {self.pick([True, False])}",
                "k[...] = 2",
            ]
        )
