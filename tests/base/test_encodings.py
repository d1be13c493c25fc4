import pytest

from lorehooks.base.editable import Editable
from lorehooks.base.errors import LoreError
from lorehooks.base.text import readable

UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_is_read_and_edited_in_its_own_byte_order(encoding, mark):
    data = f"{mark}a=é\r\n".encode(encoding)
    file = Editable.of("a.txt", data)
    assert readable(data) == file.text == "a=é\r\n"
    assert file.encoded(file.text + "→" + file.line_end) == data + "→\r\n".encode(encoding)


@pytest.mark.parametrize("text", ["é", "año", "naïve – “x” €5", "größe\x1b[0m"])
def test_short_windows_1252_is_not_taken_for_anything_else(text):
    assert readable(text.encode("cp1252")) == text


def test_utf_16_that_is_cut_short_is_read_but_not_edited():
    data = "one\ntwo".encode("utf-16")[:-1]
    assert readable(data).startswith("one\ntw")
    with pytest.raises(LoreError, match="not text"):
        Editable.of("a.txt", data)
