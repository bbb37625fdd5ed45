import codecs
import gzip
import io
import re
import zipfile

import pytest

from nnbook.text.files import read_texts, stream_lines

FRENCH = "Où est le café ?\nIl est là, à côté.\n"
RUSSIAN = "Где кафе?\nОно там, рядом.\n"


@pytest.fixture
def read(tmp_path):
    def read(content, *encoding):
        (tmp_path / "mine.txt").write_bytes(content)
        return read_texts([tmp_path / "mine.txt"], *encoding)[0]

    return read


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("named", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("saved", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_decides(read, tmp_path, saved, named, pack):
    assert read(pack(f"\ufeff{RUSSIAN}".encode(saved)), named) == RUSSIAN
    assert "".join(stream_lines(tmp_path / "mine.txt", named)) == RUSSIAN


@pytest.mark.parametrize(
    "name",
    [
        *["latin_1", "cp850", "mac_roman", "cp500", "utf-7", "U8", "utf-8-sig"],
        *["utf-16", "utf-16-le", "utf_16_be", "utf-32", "utf-32-be"],
    ],
)
def test_pythons_names_for_encodings_work(read, tmp_path, name):
    assert read(FRENCH.encode(name), name) == FRENCH
    assert "".join(stream_lines(tmp_path / "mine.txt", name)) == FRENCH


def test_utf_16_needs_no_spaces_if_it_has_its_mark(read):
    assert read("上下".encode("utf-16")) == "上下"  # 上 holds the byte of a line end


@pytest.mark.parametrize("name", ["morse", "hex", "rot13"])
def test_an_unknown_encoding_is_named(read, name):
    with pytest.raises(ValueError, match=f"'{name}' is not a known text encoding"):
        read(b"abcd", name)


@pytest.mark.parametrize(
    ("text", "saved", "language"),
    [
        (FRENCH, "cp1252", "Western European"),
        ("Gdzie jest żółta łódź?\n", "cp1250", "Central European"),
        (RUSSIAN, "cp1251", "Cyrillic"),
        ("咖啡馆在哪里？就在那边。\n", "gbk", "Chinese"),
        ("喫茶店はどこですか。あそこです。\n", "shift_jis", "Japanese"),
    ],
)
def test_following_the_hint_gives_the_text(read, text, saved, language):
    with pytest.raises(ValueError, match=r"mine\.txt is not utf-8") as refusal:
        read(text.encode(saved))
    hinted = re.search(rf"(\w+) if [^,]*{language}", str(refusal.value))[1]
    assert read(text.encode(saved), hinted) == text
    assert "utf-16" not in str(refusal.value)


@pytest.mark.parametrize("named", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("ending", ["", "."])  # an even and an odd number of bytes
def test_other_text_is_never_taken_for_utf_16(read, named, ending):
    with pytest.raises(ValueError, match="cp1252"):
        read((FRENCH + ending).encode("cp1252"), named)
    with pytest.raises(ValueError, match="is UTF-8"):
        read((FRENCH + ending).encode(), named)


@pytest.mark.parametrize(
    "content",
    [
        RUSSIAN.encode()[:-3],
        FRENCH.encode()[:-1] + b"\x92s",
        codecs.BOM_UTF16_LE + "ab\ncd".encode("utf-16-le")[:-1],
    ],
)
def test_one_damaged_character_is_found_and_no_code_page_is_offered(read, content):
    with pytest.raises(ValueError, match="damaged character in line 2") as refusal:
        read(content)
    assert "cp1252" not in str(refusal.value)


def docx():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("word/document.xml"), "<w:t>Hello</w:t>")
    return content.getvalue()


@pytest.mark.parametrize("named", ["utf-8", "latin-1"])
@pytest.mark.parametrize(
    "content",
    [
        docx(),
        b"%PDF-1.4\n1 0 obj\n",
        rb"{\rtf1\ansi Hello}",
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        FRENCH.encode("utf-16-le"),
    ],
    ids=["docx", "pdf", "rtf", "doc", "png", "unmarked utf-16"],
)
def test_what_is_not_plain_text_is_to_be_saved_as_such(read, content, named):
    with pytest.raises(ValueError, match=r"mine\.txt.*save it as plain text"):
        read(content, named)


def test_one_path_in_place_of_a_list_is_explained():
    with pytest.raises(TypeError, match=r"read_texts\(\['novel.txt'\]\)"):
        read_texts("novel.txt")
