import gzip

import numpy as np
import pytest

from nnbook.lm.vector_files import read_vectors, write_vectors
from nnbook.lm.vectors import WordVectors

GLOVE = "the 0.5 -1\ncafé 2 1e-1\n1\xa0000 0 3\n"
HABITS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "blank lines": lambda text: ("\n" + text + "\n\n").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode("utf-8-sig")),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "vectors.txt").write_bytes(content)
        return read_vectors(tmp_path / "vectors.txt", **options)

    return read


@pytest.mark.parametrize("header", ["", "3 2\n"])
@pytest.mark.parametrize("habit", HABITS)
def test_how_a_file_was_saved_makes_no_difference(read, header, habit):
    vectors = read(HABITS[habit](header + GLOVE))
    assert vectors.words == ["the", "café", "1\xa0000"]
    assert vectors.table == pytest.approx(np.array([[0.5, -1], [2, 0.1], [0, 3]]))


@pytest.mark.parametrize("header", ["", "4 2\n"])
def test_rows_past_the_limit_never_matter(read, header, recwarn):
    content = f"{header}{GLOVE}".encode() + b"\xff\0broken\xc3"
    assert read(content, limit=2).words == ["the", "café"]
    assert not recwarn


BAD_ROWS = {
    b"caf\xc3 1 2": "broken character",
    b"na\xefve 1 2": "broken character",
    b"short 1": "expected 2 numbers after 'short', but found 1",
    b"long 1 2 3": "expected 2 numbers after 'long', but found 3",
    b"new york 1 2": "cannot hold a space",
    b"alone": "expected a word and its numbers",
    b"x 1 nan": "'nan' is not",
    b"x 1 1e99": "'1e99' is not",
    b"x 1 0,5": "'0,5' is not",
}


@pytest.mark.parametrize("header", [[], [b"3 2"]])
@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("bad", BAD_ROWS)
def test_a_bad_row_is_reported_and_the_rest_load(read, header, place, bad):
    rows = [b"a 1 2", b"b 3 4"]
    rows.insert(place, bad)
    line = len(header) + place + 1
    with pytest.warns(UserWarning, match=f"1 of 3.*\n  line {line}: .*{BAD_ROWS[bad]}"):
        vectors = read(b"\n".join(header + rows))
    assert vectors.words == ["a", "b"] and vectors.table.tolist() == [[1, 2], [3, 4]]


def test_a_repeated_word_keeps_its_first_vector(read):
    with pytest.warns(UserWarning, match="line 4: 'a' already has a vector"):
        vectors = read(b"a 1 2\nb 3 4\n\na 5 6\n")
    assert vectors.table.tolist() == [[1, 2], [3, 4]]


def test_many_words_cut_short_are_not_taken_for_another_encoding(read):
    rows = [f"w{i} 1 2".encode() for i in range(200)]
    rows += [f"{i}猫".encode()[:-1] + b" 1 2" for i in range(22)]
    with pytest.warns(UserWarning, match="(?s)22 of 222.*line 220: .*lines 221, 222"):
        assert len(read(b"\n".join(rows))) == 200


def test_another_encoding_must_be_named(read):
    with pytest.raises(ValueError, match="not utf-8 text"):
        read(GLOVE.encode("latin-1"))
    assert "café" in read(GLOVE.encode("latin-1"), encoding="latin-1")
    with pytest.raises(ValueError, match="not a known text encoding"):
        read(GLOVE.encode(), encoding="klingon")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"2 3\na 1 2\n", "line 2: expected 3 numbers"),
        (b"a 1 0,5\nb 1 0,5\nc 1 2\n", "line 1: '0,5' is not"),
        (b"a 1 nan\n", "line 1: 'nan' is not"),
        (b"a 1 1e99\n", "line 1: '1e99' is not"),
        (b"a,1,2\n", "line 1: expected a word and its numbers"),
        (b"Once upon a time\nthere was a king.\n", "Most of its rows"),
        (b"1 2\nthe " + np.float32([0.5, -1]).tobytes(), "binary.*bin files"),
        (b"PK\x03\x04", "unpacked"),
        ("да 1 2\nнет 3 4\n".encode("cp1251"), "cp1251"),
        (b"3 2\na 1 2\n", "promises 3 words, but 1 follow"),
        (b"1 2\na 1 2\nb 1 2\n", "promises 1 words, but 2 follow"),
        (b"0 2\n", "no vectors"),
        (b"\n", "empty"),
        (gzip.compress(b"a 1 2\n", mtime=0)[:-6], "damaged gzip"),
    ],
)
def test_a_file_that_is_wrong_as_a_whole_is_refused(read, content, message):
    with pytest.raises(ValueError, match=rf"vectors\.txt.*{message}"):
        read(content)


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.txt.gz"])
@pytest.mark.parametrize("header", [True, False])
def test_what_is_written_reads_back_exactly(tmp_path, name, header):
    table = np.random.default_rng(0).normal(size=(3, 4)).astype(np.float32)
    write_vectors(WordVectors(["7", "猫", "#"], table), tmp_path / name, header)
    vectors = read_vectors(tmp_path / name)
    assert vectors.words == ["7", "猫", "#"]
    assert np.array_equal(vectors.table, table)


def test_a_word_with_a_space_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(ValueError, match="'new york'"):
        write_vectors(WordVectors(["new york"], [[1, 2]]), tmp_path / "out.txt")
    assert not (tmp_path / "out.txt").exists()
