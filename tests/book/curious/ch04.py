from tests.book.student import Change

SHRINK = [
    ("epochs = 1000", "epochs = 20"),
    ("TRIES = 1000", "TRIES = 20"),
    ("searches = 30", "searches = 2"),
    ("[0, 15, 3]", "[0]"),
]

LAST = '"not good": ([1, 1], 0),'
LAYER = """[1, 1]])  # one row for each hidden unit
b = np.array([0, -1])  # one bias for each hidden unit
u = np.array([1, -2]"""
THREE_UNITS = "[1, 1], [1, 0]])\nb = np.array([0, -1, 0])\nu = np.array([1, -2, 0]"
THIRD_INPUT = "X = np.array([[*x, x[0] * x[1]] for x, _ in examples.values()])"

CHANGES = [
    Change(LAST, '"not good": ([1, 1], 1),', never_says="links cross|One lap|lifts"),
    Change(LAST, LAST + '"very good": ([0, 2], 1),', says="of the 5"),
    Change(
        "X = np.array([inputs for inputs, _ in examples.values()])",
        THIRD_INPUT,
        says="these have 3",
        stops="a weight for each input",
    ),
    Change("epochs = 20", "epochs = 1", never_says="One lap"),
    Change("\nb = np.array([0, -1])", "\nb = np.array([0, 0])", says="gets 2 of the 4"),
    Change(LAYER, THREE_UNITS, says="this layer has 3"),
    Change("\nu = np.array([1, -2])", "\nu = np.array([1])", stops="a weight in u"),
    Change("SEED = 0", "SEED = 3"),
    Change("NUDGE = 0.1", "NUDGE = 100"),
    Change("TRIES = 20", "TRIES = 0"),
    Change("widths = [2, 8]", "widths = [1, 3, 50]", says="50 hidden units"),
]
