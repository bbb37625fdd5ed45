import csv
import io

import pytest

from nnbook.text.spreadsheets import read_labelled_csv

TEXTS = ["Fine, café; fun", '"Dull"\n\nand long', "NA", "007"]
LABELS = ["None", "NA", "None", "null"]
TABLE = [["text", "label"], *zip(TEXTS, LABELS, strict=True)]


def saved(rows=TABLE, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, columns=("text", "label"), encoding="utf-8", name="own.csv"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return read_labelled_csv(tmp_path / name, *columns)

    return read


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_delimiter_and_byte_order_mark(read, delimiter, encoding):
    assert read(saved(delimiter=delimiter), encoding=encoding) == (TEXTS, LABELS)


FORMS = {
    "old Mac line ends": saved().replace("\r\n", "\r"),
    "all quoted": saved(quoting=csv.QUOTE_ALL, delimiter=";"),
    "sep line": "sep=;\r\n" + saved(delimiter=";"),
    "titles": '"My" survey, 2024, by text\n\n,,\n' + saved(delimiter=";"),
    "empty rows": saved([r for row in TABLE for r in (row, [], ["", " "])]),
    "other columns": saved([["", i, b, "", a, "x"] for i, (a, b) in enumerate(TABLE)]),
    "untidy headings": saved([[" Text", "LABEL\xa0"], *TABLE[1:]]),
    "headings again": saved(TABLE[:3] + TABLE[:1] + TABLE[3:]),
    "trailing delimiters": saved([TABLE[0], *([*row, ""] for row in TABLE[1:])]),
    "no last line end": saved().rstrip(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it(read, form):
    assert read(FORMS[form]) == (TEXTS, LABELS)


def test_spellings_of_a_label_become_the_commonest(read):
    labels = ["POS. ", "pos", " pos", "Very  bad", "1", "1.0", "1.5"]
    _, found = read(saved([TABLE[0], *(["a", label] for label in labels)]))
    assert found == ["pos", "pos", "pos", "Very bad", "1", "1", "1.5"]


def test_quotation_marks_in_a_plain_tab_separated_file_are_kept(read):
    texts, _ = read('text\tlabel\n"Jaws" is fun\tpos\n"Dull\tneg\nFine\tpos\n')
    assert texts == ['"Jaws" is fun', '"Dull', "Fine"]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (
            "Title\nreview;label\na;pos\n",
            r"headed 'text'\. Line 2 has \['review', 'label'\]",
        ),
        ("good;pos\nbad, very;neg\n", r"Line 1 has \['good', 'pos'\].* add a row"),
        ("text,label,Label\na,b,c\n", "more than one column headed 'label'"),
        ('text,label\n"a\nb",pos\nc,\n', "Line 4 .* nothing under 'label'"),
        ("text,label\na,pos\nb\n", "Line 3 .* nothing under 'label'"),
        ("text,label\n,pos\n", "Line 2 .* nothing under 'text'"),
        ("text,label\na,pos\ngood, really,pos\n", "Line 3 .* 3 cells"),
        ("text,label,note\na,pos,\ngood, really,pos,\n", "Line 3 .* 4 cells"),
        ('text,label\na,pos\n"b,neg\nc,pos\n', "Line 3 .* quotation mark"),
        ('text,label\n"b,neg\n"c, d",pos\n', "Line 2 .* quotation mark"),
        ("text,label\n,\n", "no rows"),
    ],
)
def test_a_fault_is_named_with_its_line(read, content, advice):
    with pytest.raises(ValueError, match=advice):
        read(content)


def test_other_slips_are_explained(read, tmp_path):
    with pytest.raises(ValueError, match="save it as CSV"):
        read("PK\x03\x04", name="own.xlsx")
    for columns in [(0, 1), ("text", "Text")]:
        with pytest.raises(ValueError, match="two different columns"):
            read(saved(), columns)
    with pytest.raises(ValueError, match="cp1252"):
        read(saved(), encoding="cp1252")
    found = read_labelled_csv(tmp_path / "own.csv", "text", "label", "cp1252")
    assert found == (TEXTS, LABELS)


def test_rows_swallowed_by_a_stray_quotation_mark_are_noticed(read):
    content = 'text,label\nok,pay\n"great,pay\nlate again,late\nit is 15",pay\n'
    with pytest.raises(ValueError, match=r"line 3 .* look like rows"):
        read(content)


def test_two_exports_joined_keep_their_own_classes(read):
    export = "\ufefftext,label\nfine,yes\ndull,no\n"
    assert read(export * 2)[1] == ["yes", "no", "yes", "no"]
