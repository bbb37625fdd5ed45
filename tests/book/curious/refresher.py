from tests.book.student import Change

CHANGES = [
    Change("w = np.array([4, 2])", "w = np.array([0, 0])", says="dot product is 0"),
    Change("x = np.array([1, 3])", "x = np.array([-12, 0.5])", says="is -47"),
    Change(
        "[4, 2])\nx = np.array([1, 3])",
        "[4, 2, 1])\nx = np.array([1, 3, 5])",
        says="(?s)dot product: 15.*these have 3",
    ),
    Change(
        "[4, 5, 6]])\n\nrows", "[4, 5, 6], [7, 8, 9]])\n\nrows", says=r"reshape\(3, 3"
    ),
    Change(
        '[4, 5, 6]])\n\nprint("one',
        '[4, 5, 6], [0, 0, 1]])\n\nprint("one',
        says=r"\(3, 3",
    ),
    Change("A = np.array([[1, 2, 3], [4, 5, 6]])", "A = np.array([[1, 2, 3]])"),
    Change(
        "[[1, 0, 2, 1], [0, 1, 1, 0], [2, 1, 3, 0]]", "[[1], [0], [2]]", says="= 16"
    ),
    Change("targets = np.array([1, 2, 3])", "targets = np.array([1, 2, 3, 9, 5])"),
    Change("seed = 0", "seed = 1"),
    Change("point = 2", "point = -5", says="agree: True"),
    Change("a, b, move = 3, 2, 0.01", "a, b, move = 1, 4, 0.5", says=r"\[8. 2.\]"),
    Change('16}, {"u = 3x + 1": 3,', '16, "v": 32}, {"a": 3, "b": 2,', says="= 48"),
    Change("draws = 10_000", "draws = 10", says="of 10 samples"),
]
