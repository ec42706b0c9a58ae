import unicodedata

import pytest

from tests.kinds.adr.support import FIRST, SECOND, THIRD, adr, covered


def facts(folder, text, path=FIRST):
    return folder.write(SECOND, "# 2. B\n").write(THIRD, "# 3. C\n").write(path, text).facts(path)


@pytest.mark.parametrize(
    "header",
    [
        "# T\n\nDate: 2024-03-05\n\n## Status\n\nAccepted, after a trial",
        "# T\n\n* Status: accepted\n* Date: 5 March 2024",
        "# T\n\n**Status:** ✅ Approved | **Date:** Mar 5th, 2024",
        "# T\n\n__Status__: Accepted\n\n_Date:_ 05-March-2024",
        "---\nstatus: 'accepted'\ndate: 2024-03-05\n---\n# T",
        "<!-- licence -->\n# T\n\n| Status | Accepted |\n|--|--|\n| Date | 2024/3/5 |",
        "# T\n\n| Status | Date | Owner |\n|--|--|--|\n| Accepted | 2024-03-05 | desk |",
        "# T\n\n## メタ情報\n\n| 項目 | 内容 |\n|--|--|\n| ステータス | **承認済み**（会議） |\n| 決定日 "
        "| 2024年3月5日 |",
        "# T\n\n## Status\n\n- Status: Accepted\n- Date: 2024-03-05",
        "# T\n\n**Status**\n\n~~Proposed~~ Accepted\n\n## Date\n\n2024-03-05",
        "# T\n\n状態：採用\n日付：２０２４－０３－０５",
    ],
)
def test_dialects(folder, header):
    found = facts(folder, f"{header}\n\n## Context\n\nStatus: rejected\n")
    assert (found["title"], found["status"], found["date"]) == ("T", "accepted", "2024-03-05")


@pytest.mark.parametrize(
    ("text", "status", "rules"),
    [
        ("Draft", "proposed", []),
        ("却下", "rejected", []),
        ("廃止", "deprecated", []),
        ("Partly superseded", "other", []),
        ("Phase 1 Implemented (v2)", "other", []),
        ("Tier 1-3: done", "other", []),
        ("Phase 1", "other", ["adr/unknown-status"]),
        ("TBD", "other", ["adr/unknown-status"]),
        ("Proposed | Accepted | Rejected", None, ["adr/placeholder"]),
        ("{proposed | accepted | superseded by [ADR-0009](0009-x.md)}", None, ["adr/placeholder"]),
        ("[Status]", None, ["adr/placeholder"]),
        ("What is the status, such as proposed or accepted?", None, ["adr/placeholder"]),
        ("", None, []),
    ],
)
def test_statuses(folder, text, status, rules):
    assert (facts(folder, f"# T\n\n## Status\n\n{text}\n")["status"], folder.rules(ignore=["ref"])) == (status, rules)


@pytest.mark.parametrize(
    ("text", "date", "impossible"),
    [
        ("22-10-2024", "2024-10-22", False),
        ("03/04/2024", None, False),
        ("May 2024 (revised 2025-01-02)", None, False),
        ("2024-02-29", "2024-02-29", False),
        ("2100-02-29", None, True),
    ],
)
def test_dates(folder, text, date, impossible):
    assert (facts(folder, f"# T\n\nDate: {text}\n")["date"], folder.rules()) == (
        date,
        ["adr/invalid-date"] * impossible,
    )


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("1. Use **one** queue", "Use one queue"),
        ("ADR-001: T", "T"),
        ("ADR 1 — T", "T"),
        ("OPS-ADR-Db-0001 - T", "T"),
        ("9 tiers", "9 tiers"),
        ("3 tiers", "tiers"),
        ("404: how to answer", "404: how to answer"),
    ],
)
def test_titles(folder, heading, title):
    assert (facts(folder, f"# {heading}\n")["title"], folder.rules()) == (title, [])


@pytest.mark.parametrize(
    ("front", "line"), [("title: a: b", 3), ("status: rejected", 3), ("date：2024-01-01", 3), ("\ttitle: x", 3)]
)
def test_broken_front_matter_is_one_finding_and_the_rest_is_read(folder, front, line):
    folder.write(FIRST, f"---\nstatus: accepted\n{front}\n---\n# T\n")
    assert [(finding.rule, finding.line) for finding in folder.check()] == [("adr/invalid-front-matter", line)]
    assert (folder.facts(FIRST)["status"], folder.facts(FIRST)["title"]) == ("accepted", "T")


def test_a_front_matter_number_is_not_octal(folder):
    assert folder.write("docs/adr/0010-a.md", "---\nid: 0010\n---\n").rules() == []


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("md", "## ADR-0001: T\n\n* Status Accepted\n* Date 2024-03-05"),
        ("md", "# 1 T\n\n* Date started: 2024-03-05\n\n## Context\n\n## Decision\n\n### Status\n\nAccepted."),
        ("md", "# T\n\n## Status: **Accepted**\n\n## Date — 5 Mar 2024"),
        ("md", "# T\n\n> **Status**: `accepted` · **Date**: 2024-03-05 · **Owner**: desk"),
        ("md", "# T\n\n**Status: Accepted**<br>**Date: 2024-03-05**"),
        ("md", "# T\n\nStatus:\nAccepted\n\nDate:\n\n2024-03-05"),
        ("md", "# T\n\n## Status\n\n- [ ] Proposed\n- [x] Accepted\n\n## Date\n\n2024-03-05"),
        ("md", "# T\n\nDate: 2024-03-05\n\n## Status\n\n- [x] Proposed\n- [X] Accepted\n- [ ] Superseded"),
        ("md", "# T\n\nDate: 2024-03-05\n\n## Status\n\n- [x] Accepted\n- [x] Reviewed by desk\n- [x] Draft"),
        ("md", "# T\n\nStatus: ![Accepted](badge.svg)\nData: none\nDate: 2024-03-05"),
        ("md", "# T\n\n| **Status:** | Accepted |\n|--|--|\n| **Date:** | 2024-03-05 |"),
        ("md", "# T\n\n| Author | desk |\n|--|--|\n| Status | Accepted |\n| Date | 2024-03-05 |"),
        ("md", "# T\n\nStatus: ~~Draft~~ **Accepted**\n\n## Context\n\n## Date\n\n(2024-03-05)"),
        ("md", "# T\n\n| Item | Value |\n|--|--|\n| Status | Accepted |\n\nDate: 2024-03-05"),
        ("md", "# T\n\n| Owner | Status | Date |\n|--|--|--|\n| desk | Accepted | 2024-03-05 |"),
        ("md", "# T\n\n| Date | Status |\n|--|--|\n| 2024-03-05 | Accepted |"),
        ("md", "+++\ntitle = '1. T'\ndate = 2024-03-05\n[extra]\nstatus = 'accepted'\n+++"),
        ("md", "---\ntitle: T\nStatus: [accepted]\ndate: 2024-03-05T10:00:00Z\n---\n## Overview"),
        ("md", "# T\n\n**Statut :** Acceptée\n\n**Date :** mardi 5 mars 2024"),
        ("md", "# T\n\n## État\n\nAPPROUVE\n\n## Date de la décision\n\n5 mars 2024"),
        ("md", "# T\n\nStatus: Angenommen\nDatum: 5. März 2024"),
        ("md", "# T\n\n- Estado: Aprobada\n- Fecha: 5 de marzo de 2024"),
        ("md", "# T\n\n- Situação: Aceita\n- Data: 05 de março de 2024"),
        ("md", "# T\n\n- 状态：已接受\n- 日期：2024 年 3 月 5 日"),
        ("md", "# T\n\n- 狀態：已採納\n- 日期：2024年三月5日"),
        ("md", "# T\n\n## 상태\n\n승인됨\n\n## 날짜\n\n2024년 3월 5일"),
        ("md", unicodedata.normalize("NFD", "# T\n\n상태: 채택\n작성일: 2024. 3. 5.")),
        ("rst", ".. licence\n\n.. _ADR-1:\n\n1. T\n####\n\n:Status: Accepted\n:Date: 2024-03-05"),
        ("rst", "====\nT\n====\n\nStatus\n======\n\n**Accepted** *in May*\n\nDate\n====\n\n2024-03-05"),
        ("rst", "T\n====\n\n======  ==========\nStatus  Accepted\nDate    2024-03-05\n======  =========="),
        ("rst", "T\n====\n\nStatus\n   Accepted\n\nDate\n   2024-03-05"),
        ("adoc", "// licence\n:status: accepted\n:date: 2024-03-05\n\n= [ADR-001] T"),
        ("adoc", "= ADR-001 - T\n\nStatus:: Accepted\nDate:: 2024-03-05"),
        ("adoc", "ADR-001 T\n\n|===\n|Status |Accepted\n|Date |2024-03-05\n|==="),
    ],
)
def test_forms_formats_and_languages(suffix, text):
    found = adr(text + "\n", f"adr/0001-a.{suffix}")
    assert (found.title.text, found.state, found.stated_date) == ("T", "accepted", "2024-03-05")
    assert (covered(text, found.title.span), covered(text, found.status.span).lower()) == (
        "T",
        unicodedata.normalize(
            "NFD" if "\u1100" <= covered(text, found.status.span) < "\u1200" else "NFC", found.status.word
        ).lower(),
    )


@pytest.mark.parametrize(
    ("state", "words"),
    [
        (
            "proposed",
            "Pending, In review, 承認待ち, Proposé, En attente, Entwurf, Borrador, Em análise, 草稿, 승인 대기",
        ),
        ("rejected", "Not accepted, 採用しない, Rejetée, Abgelehnt, Rechazado, Rejeitada, 已拒绝, 기각"),
        ("deprecated", "Obsolete, 非推奨, Obsolète, Veraltet, Obsoleta, Descontinuado, 已弃用, 폐기됨"),
        ("superseded", "Superceded, 置換済み, Remplacé, Abgelöst, Sustituida, Substituído, 已被取代, 대체됨"),
        ("other", "On hold, on-hold, Legacy, Partly superseded, Reverted, WIP, Implemented, 保留, Reporté, 보류"),
    ],
)
def test_status_words(state, words):
    read = [adr(f"Status: {word}\n").status for word in words.split(", ")]
    assert [(it.value, it.word, it.known) for it in read] == [(state, word, True) for word in words.split(", ")]


@pytest.mark.parametrize(
    "text",
    [
        "# T\n\n## Context\n\n## State\n\nThe server keeps none between requests.\n\n"
        "## Data\n\nWe kept all of the rows until 2023-02-30.",
        "# State: keep it on the server",
        "# T\n\n## Options\n\n### A\n\n#### Status\n\nRejected\n\n### B\n\n#### Status\n\nAccepted",
        "# T\n\n## Context\n\nThe server answers with\nstatus: pending",
        "# T\n\n```\nStatus: Accepted\n```\n\n<!-- Status: Accepted -->",
    ],
)
def test_what_is_no_field(text):
    found = adr(text + "\n")
    assert (found.status, found.stated_date, found.impossible_date) == (None, None, None)


def test_every_field_has_its_label_and_values():
    text = "---\nid: ADR-0001\ntags: [a, b]\n---\n# ADR-001: T\n\n- **Deciders:** Ann,\n  Bo\n- Links:\n  - x\n  - y\n"
    found = adr(text)
    assert [(it.name, it.form, it.is_list, [value.text for value in it.values]) for it in found.fields] == [
        ("id", "front matter", False, ["ADR-0001"]),
        ("tags", "front matter", True, ["a", "b"]),
        ("deciders", "line", False, ["Ann, Bo"]),
        ("links", "line", True, ["x", "y"]),
    ]
    assert [covered(text, it.label.span) for it in found.fields] == ["id", "tags", "Deciders", "Links"]
    assert [covered(text, number.span) for number in found.stated_numbers] == ["001", "0001"]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Intro.\n\n# T", "T"),
        ("Intro.\n\n## T", None),
        ("## Context\n\nx", None),
        ("## Status\n\nAccepted", None),
        ("---\ntitle: T\n---\n## Why", "T"),
        ("---\ntitle: Short\n---\n# T", "T"),
        ("# **ADR-1:** T", "T"),
        ("# ADR-1", "ADR-1"),
    ],
)
def test_which_heading_is_the_title(text, title):
    found = adr(text + "\n").title
    assert (found and found.text) == title


@pytest.mark.parametrize("section", ["## Status\n\nMaybe, once the desk has had its say.", "## Statut\n\nMaybe"])
def test_an_unknown_status_below_the_body_is_still_read(section):
    assert adr(f"# T\n\n## Context\n\nx\n\n{section}\n").status.word == "Maybe"


def test_an_id_with_the_prefix_of_the_file_name():
    found = adr("# API-0008: T\n", "adr/API-0007-x.md")
    assert (found.title.text, [number.text for number in found.stated_numbers]) == ("T", ["0008"])


@pytest.mark.parametrize("address", ["https://a.example/x_y", "https://a.example/x_(y)"])
def test_a_links_address_is_no_part_of_the_words_around_it(address):
    text = f"# A\n\nStatus: [Accepted]({address}). Supersedes [the]({address}) 0002\n\n"
    record = adr(f"{text}## Decision\n\nSee [`src/a.py`]({address}).\n")
    assert ("example" in record.status.text, record.ties.named) == (False, ())
    assert [it.number for it in record.supersedes] == [2]


@pytest.mark.parametrize("written", [r"app/\(authed\)/**", r"app\(authed)\**"])
def test_a_backslash_in_a_scope_is_an_escape_or_a_separator(written):
    (glob,) = adr(f"---\ngoverns: ['{written}']\n---\n").ties.scope
    assert glob.head == "app/(authed)/"
