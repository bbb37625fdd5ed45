from tests.book.student import Change

CHANGES = [
    Change('["feedforward", "rnn", "lstm"]', '["lstm"]', never_says="simple RNN"),
    Change(
        'results["kneser-ney"].validation', 'results["kneser-ney"].test', says="141"
    ),
    Change("results = load()", 'results = load("nowhere")', stops="no results in"),
]
