def with_two_speeches(line):
    """A pair for SHRINK: from this line on, the corpus is one speech and one held out."""
    patch = """import nnbook.text.corpus
speeches = nnbook.text.corpus.state_of_the_union(2012, 2013)
nnbook.text.corpus.state_of_the_union = lambda *years: speeches
"""
    return line, patch + line
