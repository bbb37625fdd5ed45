from tests.book.student import Change

SHRINK = [
    ("Batches(rows[:1000], t[:1000]", "Batches(rows[:128], t[:128]"),
    ("rows[1000:]", "rows[-100:]"),
    ("t[1000:]", "t[-100:]"),
    ("epochs=5", "epochs=1"),
    ("text in part.texts]", "text in part.texts[:100]]"),
    ("part.labels for", "part.labels[:100] for"),
    ("epochs=40", "epochs=2"),
    ("0.005, 40", "0.005, 1"),
    ("(2500, 2)", "(200, 2)"),
    ("[0, 1, 2], 2000", "[0, 1, 2], 5"),
    ("[100, 400], 0.1, 50", "[50, 100], 0.1, 3"),
]

CHANGES = [
    Change('"never", "dull", "to", "watch"]', '"fun"]', says="outputs are 0, 0,"),
    Change(
        '"to", "watch"]', '"and", "never", "dull", "to", "watch"]', says="1, 0, 0, 1"
    ),
    Change("[4, 7], [1,", "[40, 7, 2], [1,"),
    Change("3, [1, 4]", "5, [2, 8, 12]", says="12 apart"),
    Change("0, 0.002", "1, 30.0"),
    Change('64, "span": 3, "width": 32', '4, "span": 1, "width": 2'),
    Change("2, [64, 32], 0.005", "1, [8], 0.005", never_says="two numbers"),
    Change("2, [64, 32], 0.005", "3, [], 5.0", never_says="ReLUs” look like"),
    Change("8, 0.1, 0.3", "3, 0.2, 0.6", says="3 rings"),
    Change("[0, 1, 2], 5", "[7], 51", says="seed 7"),
    Change('"forger_rate": 0.001', '"forger_rate": 10.0'),
    Change("[[1, 1, -1, -1]],", "[[1, 0, 0, 1]],", stops="1 or -1"),
    Change("flipped=20", "flipped=100", never_says="heart again"),
    Change("[50, 100], 0.1, 3", "[20], 0.5, 10", says="20 units: 0 patterns"),
    Change('["long", "but", "never",', '["Never",', says=r"by hand: \[ 1"),
]
