import codecs

import pytest

from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable, UsageError

JAPANESE = "# 駐輪場の判断\n\nモード: 軽量。雨の日も使える場所にする。\n"
CHINESE = "# 停车场的位置\n\n状态: 已接受。我们需要一个下雨天也能使用的地方。\n"
KOREAN = "# 주차장 위치\n\n상태: 승인됨. 비가 오는 날에도 쓸 수 있는 곳으로 한다.\n"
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
        (CHINESE, b"", "gbk"),
        (CHINESE + "𠮷\n", b"", "gb18030"),
        (KOREAN, b"", "euc-kr"),
        (KOREAN + "똠\n", b"", "cp949"),
        (FRENCH, b"", "cp1252"),
        ("", b"", "utf-8"),
    ],
)
def test_text_is_read_and_written_back_in_its_own_encoding(text, mark, encoding):
    decoded = decode(data := mark + text.encode(encoding))
    assert (decoded.text, decoded.mark + decoded.encode(text)) == (text, data)


@pytest.mark.parametrize("encoding", ["cp932", "euc-jp", "gbk", "cp949"])
@pytest.mark.parametrize(
    "text", ["# 方針\n", "Status: 採用\n\nWe use a queue for the notices.\n", "accepted: [了承]\n"]
)
def test_a_few_words_are_read_right_or_called_a_guess(text, encoding):
    decoded = decode(text.encode(encoding))
    assert decoded.text == text or decoded.is_guess


@pytest.mark.parametrize(
    ("text", "encoding"), [(JAPANESE, "cp932"), (CHINESE, "gbk"), (KOREAN, "cp949"), ("é", "utf-8"), ("", "utf-8")]
)
def test_unicode_and_whole_sentences_are_no_guess(text, encoding):
    assert not decode(text.encode(encoding)).is_guess


def test_text_that_the_encoding_lacks_is_refused_and_not_respelt():
    with pytest.raises(UsageError, match="'軽量' cannot be written to a file in Windows-1252"):
        decode(FRENCH.encode("cp1252")).encode("Mode: 軽量")


def test_an_ascii_file_takes_new_text_as_utf8():
    assert decode(b"Mode: AoT\n").encode("軽量") == "軽量".encode()


def test_damage_far_into_a_file_is_found_with_its_line():
    with pytest.raises(Unreadable, match="damaged") as caught:
        decode(JAPANESE.encode() * 10_000 + b"\xff" + JAPANESE.encode())
    assert caught.value.line == 30_001


def test_a_stray_nul_leaves_text_readable():
    assert "\0" in decode(b"The parser splits its input at each of these bytes. " * 9 + b"\0\n").text
