from tests.book.student import Change

SHRINK = [
    ("min_count = 5", "min_count = 5\nfrom tests.book.curious.ch11 import few_of"),
    ("review_sentences()", "few_of(review_sentences)"),
]

RATES = "[0.01, 0.2, 0.52], 15"
FALSE_STOP = "eta, steps, tolerance = 0.1, 100"

CHANGES = [
    Change('"C": [2, 1]', '"C": [2, 1], "D": [-9, 12]'),
    Change("eta, steps = 0.1, 40", "eta, steps = 0.05, 20", says="k = 20"),
    Change(RATES, "[0.1, 0.3, 1], 15", says="0.3 is about right; 1 is divergent"),
    Change(RATES, "[0.1, 0.3, 0.4], 15", never_says="divergent|too slow"),
    Change(RATES, "[0.01, 0.2, 0.5, 100], 200", says="0.5 is overshooting; 100 is div"),
    Change(RATES, "[0.2], 1", says="0.2 is too slow"),
    Change(FALSE_STOP, "eta, steps, tolerance = 0.05, 20", says="shrinking: never"),
    Change(FALSE_STOP, "eta, steps, tolerance = 2, 100", says="below 0.01: never"),
    Change("m, seed = 200, 0", "m, seed = 15, 1", says="batches of 15"),
    Change("eta, steps = 0.5, 300", "eta, steps = 100, 3", says="at step 3"),
    Change("[len(points), 20, 1]", "[50]", says="batches of 50"),
    Change("min_count = 5", "min_count = 20"),
    Change(
        "(32, [0.1, 0.3])",
        "(64, [100])",
        says="minibatch rises",
        never_says="more slowly",
    ),
    Change('"minibatch", 20', '"batch", 1', says="lowest at epoch"),
    Change('"C": [2, 1]', '"C": [2, 1], "D": [-9, 9], "E": [1, 1]'),
]
