import codecs
import sys

import pytest

from branchlight.errors import UserError
from branchlight.source.files import read_text, write_text
from branchlight.source.text import Text


@pytest.mark.parametrize(
    ("data", "encoding", "addition"),
    [
        (codecs.BOM_UTF8 + "é\r\n".encode(), "UTF-8", b"x"),
        ("é".encode("latin-1"), "UTF-8", b"x"),
        ("é".encode("latin-1"), "Cp1252", b"x"),
        ("中文".encode("gbk"), "GBK", b"x"),
        (codecs.BOM_UTF16_LE + "é".encode("utf-16-le"), "UTF-16", b"x\0"),
    ],
)
def test_every_byte_survives_an_addition(tmp_path, data, encoding, addition):
    path = tmp_path / "A.java"
    path.write_bytes(data)
    content = read_text(path, encoding).content
    write_text(path, Text(content + "x"), encoding)
    assert "\ufeff" not in content
    assert path.read_bytes() == data + addition


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_a_link_and_a_mode_are_kept(tmp_path):
    target, link = tmp_path / "A.java", tmp_path / "Link.java"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_text(link, Text("new"))
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "new", 0o640)


def test_text_that_the_encoding_lacks_leaves_the_file_alone(tmp_path):
    path = tmp_path / "A.java"
    path.write_text("old")
    with pytest.raises(UserError, match=r"U\+4E2D"):
        write_text(path, Text("中"), "ISO-8859-1")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_bad_input_names_its_cause(tmp_path):
    with pytest.raises(UserError, match="Cannot read"):
        read_text(tmp_path / "Gone.java")
    with pytest.raises(UserError, match="'Klingon' is not known"):
        write_text(tmp_path / "A.java", Text(""), "Klingon")
