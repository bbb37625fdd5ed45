from tests.book.curious.two_speeches import with_two_speeches
from tests.book.student import Change

# GPT-2's own tokens, and a small model in place of its 500 MB.
SHRINK = [
    (
        "model = gpt2.model",
        """from nnbook.lm import TransformerLM
words, rng = gpt2.tokeniser.vocabulary, np.random.default_rng(0)
model = gpt2.model = TransformerLM(words, rng, context=128, width=8, dropout=0)""",
    ),
    ("merge_count = 1000", "merge_count = 12"),
    ("state_of_the_union(2008, 2013)", "state_of_the_union(2012, 2013)"),
    ("later[:5000]", "later[:300]"),
    ("length=32", "length=3"),
    ('the", 12,', 'the", 2,'),
    with_two_speeches("letters = speech_corpus("),
    ("6, 800", "3, 100"),
    ("32, 16, 4", "4, 4, 2"),
    ("test.texts, 12", "test.texts, 2"),
]

CHANGES = [
    Change(
        '["sing"] * 5 + ["ring"] * 3 + ["sin"] * 2 + ["rig"] * 4',
        '["a"]',
        says=r"merges: \[\]",
    ),
    Change("merge_count = 12", "merge_count = 0", never_says="early ones"),
    Change('"A naïve café 😀",', '"", "$x^$", "日本語",'),
    Change("50_257, 768, 12", "50_257, 1600, 48", says="1,557,611,200"),
    Change("top_k=40, seed=0), 80", "top_k=5, seed=1), 80"),
    Change("temperature=0.8", "temperature=-1", stops="0 or more"),
    Change('phrase = " Zorblat Quimby"', 'phrase = " Tom"', says="not in the first"),
    Change('"Our cat is called', '"Hi", "next": "Our cat is called'),
    Change('"France: Paris\\nJapan: Tokyo\\n"', '"1: one\\n"'),
    Change('"keeper", "had", "not"]', '"keeper", "had", "not", "seen", "a", "ship"]'),
    Change("3, 100", "2, 30", says="2-gram"),
    Change("4, 4, 2", "3, 45, 2"),
    Change("0.003, 1", "30.0, 2"),
    Change("hidden=2", "hidden=0", says="“the” hidden"),
    Change("175e9, 300e9", "124e6, 10e9", says="2.3576 years"),
]
