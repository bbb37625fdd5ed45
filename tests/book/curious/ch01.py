from tests.book.student import Change

SHRINK = [
    ("samples = 5", "samples = 1"),
    ("examples_in(reviews.train)", "examples_in(reviews.train)[:3000]"),
]

SIZES = "sizes = [10, 30, 100, 300, 1000, 3000, len(training)]"

CHANGES = [
    Change('"good too"', '"Dull zucchini"', says="zucchini: 0 favourable"),
    Change("poor worst waste hate", "too"),
    Change(
        '"its sheer dynamism is infectious .": 1',
        '"A great zucchini!": 1',
        says="(?s)and really favourable.*Unknown.*“zucchini”",
    ),
    Change('"its sheer dynamism is infectious ."', '""', stops="needs a word"),
    Change('"good", "minutes"', '"zucchini"', says="Unknown", never_says="balanced"),
    Change("q[word] + 2)", "q[word] + 20)"),
    Change('"never dull"', '"never zucchini"', says="zucchini: unknown"),
    Change(SIZES, "sizes = [3000, 1000]", says="with 1,000", never_says="overtakes"),
    Change(SIZES, "sizes = [10_000]", stops="A sample can hold"),
    Change("default_rng(0)", "default_rng(1)"),
    Change("[2012, 2017, 2019, 2024]", "[2015, 1950]", stops="No titles were counted"),
]
