import codecs

import pytest

from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable

JAPANESE = "# 駐輪場の判断\n\nモード: 軽量。雨の日も使える場所にする。\n"
FRENCH = "# Décision\n\nStatut : accepté. Le café reste à côté — déjà décidé.\n"


@pytest.mark.parametrize(
    ("text", "mark", "encoding"),
    [
        (JAPANESE, b"", "utf-8"),
        (JAPANESE, codecs.BOM_UTF8, "utf-8"),
        (JAPANESE, codecs.BOM_UTF16_LE, "utf-16-le"),
        (JAPANESE, codecs.BOM_UTF16_BE, "utf-16-be"),
        (JAPANESE, b"", "cp932"),
        (JAPANESE, b"", "euc-jp"),
        (FRENCH, b"", "cp1252"),
        ("", b"", "utf-8"),
    ],
)
def test_text_is_read_and_written_back_in_its_own_encoding(text, mark, encoding):
    decoded = decode(data := mark + text.encode(encoding))
    assert (decoded.text, decoded.mark + decoded.encode(text)) == (text, data)


def test_an_ascii_file_takes_new_text_as_utf8():
    assert decode(b"Mode: AoT\n").encode("軽量") == "軽量".encode()


def test_damage_far_into_a_file_is_found_with_its_line():
    with pytest.raises(Unreadable, match="damaged") as caught:
        decode(JAPANESE.encode() * 10_000 + b"\xff" + JAPANESE.encode())
    assert caught.value.line == 30_001


def test_a_stray_nul_leaves_text_readable():
    assert "\0" in decode(b"The parser splits its input at each of these bytes. " * 9 + b"\0\n").text
