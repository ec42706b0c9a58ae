import pytest

from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.links import cited_logs, edges
from tests.kinds.adr.support import FIRST, SECOND, THIRD, adr, covered, derived
from tests.support import ADR, LOG

SIGNS = {"supersedes": "S", "partly supersedes": "P", "amends": "A", "extends": "E", "cites": "c"}


def relations(text, path=FIRST):
    """`S2`: it supersedes 2. `<S2`: it is superseded by 2. `!`: another repository's."""
    found = adr(text, path).relations
    return " ".join(
        sorted("<" * it.passive + f"{SIGNS[it.kind]}{it.reference.number}" + "!" * it.reference.remote for it in found)
    )


def table(text):
    return [tuple(part.strip().replace("⏎", "\n") for part in row.rsplit("=>", 1)) for row in text.strip().split("\n")]


WHOLE = """
Status: Superseded by⏎[B](0002-b.md) => <S2
Status: Superseded by [ADR-3](0002-b.md) => <S2
Status: Superseded. See [B][b].⏎⏎[b]: 0002-b.md => <S2
Status: Superseded → ADR-2 => <S2
Status: Superseded by `0002-b.md` => <S2
Status: Superseded by [[0002-b]] => <S2
Status: Superseded by [[2-b|the second]] => <S2
Status: superseded by 0002-b => <S2
Status: Superseded by ADR-2 and ADR-3 => <S2 <S3
Status: Superseded by the new approach in ADR-2 => <S2
Status: Superseded on 5 March 2024 by ADR-2 => <S2
Status: Superseded (2024-03-05) by ADR-2 (see its section 3) => <S2
Status: Superseded⏎⏎Superseded for the first release by⏎[B](0002-b.md). => <S2
Status: ~~Superseded by ADR-3~~ Superseded by ADR-2 => <S2 c3
Status: Superseded⏎Superseded: 2025-05-07 by ADR-2 (too slow) => <S2
Status: Superseded by ADR-3. Supersedes ADR-2. => <S3 S2
Status: Deprecated, replaced by ADR 2 => <S2
Status: Accepted (supersedes ADR-2 and ADR-3) => S2 S3
Status: Accepted⏎⏎Supersedes 0002 => S2
Status: Accepted; supersedes ADRs 2, 3 and 4 => S2 S3 S4
Status: Accepted on 2024-03-05, supersedes ADR-2 in its entirety => S2
Status: Accepted. This ADR fully replaces the decision recorded in ADR-2. => S2
Status: Accepted. Supersedes ADR-2 because it was slow. => S2
Status: Accepted. Supersedes ADR-2 as of 2024-03-05. => S2
Status: Accepted. Supersedes ADR-2 on 2024-03-05. => S2
Status: Accepted. Supersedes ADR-2 for performance reasons. => S2
Status: Accepted. Supersedes ADR-2 in light of the outage. => S2
Status: Accepted. Supersedes ADR-2, which only ran on Linux. => S2
Status: Accepted. Supersedes ADR-2 because its cache was only partially consistent. => S2
Status: Accepted. Supersedes ADR-2 following the review of phase 2. => S2
Status: Accepted. Supersedes ADR-2 (Mar 5, 2024) => S2
Status: Accepted. Supersedes ADR-2 (PR 12) => S2
Status: Accepted. Supersedes ADR-2 and ADR-3 for performance reasons. => S2 S3
Status: Superseded by ADR-2 and ADR-3 on 2024-03-01 => <S2 <S3
Supersedes: ADR-2 (Decision to use Redis), ADR-3: Phase 1 rollout => S2 S3
Status: Accepted. Supersedes the interim ADR-2. => S2
Status: Superseded by the broader ADR-2 => <S2
Status: Accepted. Fully Supersedes ADR-2 => S2
Status: Superseded by ADR-2 (Read only replicas) => <S2
Status: Superseded by ADR-2, the only store we keep => <S2
Status: Accepted. Supersedes ADR-2, the only store we had => S2
Status: Superseded by ADR-2 as we now only use Postgres => <S2
Status: Accepted. Supersedes ADR-2, as we now write only to Postgres => S2
Status: Accepted. We supersede ADR-2. => S2
Status: Accepted. Superseded for speed by ADR-2. => <S2
Status: Accepted. Extends ADR-3 and supersedes ADR-2. => E3 S2
Status: Accepted. Supersedes ADR-2, and ADR-3 explains why. => S2 c3
Status: Accepted. This proposal supersedes the withdrawn ADR-2 for the reasons below. => S2
Status: Accepted. Supersedes and extends ADR-2. => E2 S2
Status: Superseded by Decision 0002 => <S2
Supersedes ADRs: 2, 3 => S2 S3
## Supersedes⏎⏎| Why | Supersedes |⏎|--|--|⏎| ADR-3 | ADR-2 | => S2 c3
Deciders: the desk⏎Supersedes ADR-2 => S2
**Supersedes:** Queue sizing (ADR-2), Read-only replicas (ADR-3) => S2 S3
**Supersedes:** ADR-2 (Read-only replicas), ADR-3: In-memory cache => S2 S3
**Supersedes**: `ADR-2` => S2
- Supersedes:⏎  - [B](0002-b.md)⏎  - [C](0003-c.md) => S2 S3
| Field | Value |⏎|--|--|⏎| Status | Accepted |⏎| Replaces | ADR-2 | => S2
## Status⏎⏎Superseded by: [B](0002-b.md) => <S2
## Status⏎⏎Accepted⏎⏎Supersedes:⏎⏎- ADR-2⏎- Parts of ADR-3 => P3 S2
## Supersedes⏎⏎- [B](0002-b.md), which ADR-3 extends => S2 c3
## Supersedes⏎⏎| ADR | Why |⏎|--|--|⏎| ADR-2 | ADR-3 showed it | => S2 c3
## Links⏎⏎- [B](0002-b.md) (superseded by this record) => S2
## Links⏎⏎- ADR-2 supersedes this decision => <S2
## More Information⏎⏎Supersedes [ADR-0002](0002-b.md). => S2
"""
PARTS = """
Status: Accepted. Supersedes section 4 of ADR-2. => P2
Status: Accepted. Partially supersedes ADR-2. => P2
Status: Accepted (decision 3 superseded by ADR-2) => <P2
Status: Accepted. Decision 1 was superseded by ADR-2. => <P2
Status: Accepted. Supersedes ADR-2 in part. => P2
Status: Accepted. Supersedes ADR-2 (partially) => P2
Status: Accepted. Supersedes ADR-2 §3. => P2
Status: Accepted. Supersedes ADR-2's retry policy. => P2
Status: Accepted. Supersedes ADR-2 for batch jobs only. => P2
Status: Accepted. Supersedes ADR-2, with respect to retries. => P2
Status: Accepted. Supersedes ADR-2 where they conflict. => P2
Status: Accepted. Supersedes ADR-2 decision 3. => P2
Status: Accepted. Supersedes ADR-2 rule 3 on retries. => P2
Status: Accepted. Supersedes ADR-2 (D4) => P2
Status: Accepted. Supersedes the cache ADR-2 introduced. => P2
Status: Superseded by ADR-2 (For batch jobs only) => <P2
Status: Superseded by ADR-2 (Applies only to batch jobs) => <P2
Status: Accepted. Supersedes ADR-2 (Applies only to batch jobs) => P2
Status: Superseded by ADR-2 for everything except retries => <P2
Status: Accepted. Supersedes the engine of ADR-2. => P2
Status: Accepted. Supersedes ADR-2; everything else in it still holds. => P2
Status: Accepted. Supersedes ADR-2 and parts of ADR-3. => P3 S2
Status: Accepted. Supersedes ADR-2 (retries only) and ADR-3. => P2 S3
Supersedes: ADR-2 — **serving mode only** (its exposure stands) => P2
Status: Accepted. Supersedes ADR-2, but only the schema. => P2
Supersedes (batch jobs only): ADR-2 => P2
Supersedes (in part): ADR-2, ADR-3 => P2 P3
Partially supersedes: ADR-2 => P2
---⏎superseded-section-by: 0002⏎--- => <P2
**Partly superseded by:** ADR-2 => <P2
Status: Partially superseded by ADR-2 => <P2
Status: Accepted. Superseded in part by ADR-2. => <P2
Status: Accepted. Superseded except for batch jobs by ADR-2. => <P2
Status: Accepted. The retry policy is superseded by ADR-2. => <P2
Status: Accepted; §3 superseded by ADR-2 => <P2
## Links⏎⏎- The cache in ADR-2 is superseded by this record. => P2
---⏎relations:⏎  - type: partially-superseded-by⏎    target: ADR-2⏎--- => <P2
"""
OTHERS = """
Supersedes: nothing. Extends ADR-2 => E2
Supersedes: None (extends ADR-2) => E2
Supersedes: n/a, but see ADR-2 => c2
Supersedes: none, as ADR-2 stays => c2
## Links⏎⏎- ADR-2 is not superseded by this record =>
Status: Accepted. Replaces 3 cron jobs. =>
Status: Accepted. Amended by ADR-2. Write `Supersedes ADR-3` there. => <A2 c3
Status: Accepted. Subsumed by ADR-2 => <A2
Status: Accepted. Does not supersede ADR-2. =>
Status: Accepted. Amends, but does not supersede, ADR-2. =>
Status: Accepted. We don't supersede ADR-2. =>
Status: Accepted. Not superseded by ADR-2. =>
Status: Accepted. Will be superseded by ADR-2. => c2
Status: Accepted. Builds on ADR-2 (which superseded ADR-3). => E2 c3
Status: Accepted. Extends ADR-2, which supersedes ADR-3. => E2 c3
Status: Accepted. Extends ADR-2 (supersedes ADR-3). => E2 c3
## Links⏎⏎- [B](0002-b.md) (superseded by ADR-3) => c2 c3
## Links⏎⏎- [B](0002-b.md): queues; supersedes ADR-3 => c2 c3
## Links⏎⏎- [B](0002-b.md) also covers the⏎  queue and supersedes ADR 3. => c2 c3
## Context⏎⏎This supersedes ADR-2, and amends ADR-3. => A3 c2
## Context⏎⏎```⏎Supersedes ADR-2⏎``` =>
Status: Superseded by the Platform ADR-15 => <S15!
Status: Superseded by platform ADR-15 => <S15!
Status: Superseded by platform-core ADR-15 => <S15!
Status: Superseded by ADR-15 in the platform repository => <S15!
Status: Superseded by ADR-15 in this repository => <S15
Status: Superseded by acme/platform#ADR-15 => <S15!
Status: Superseded by ADR-15 of `acme/platform` => <S15!
Status: Superseded by [ADR-15](https://example.org/x/0015-y.md) => <S15!
Supersedes (cross-repo): ADR-15 => S15!
---⏎supersededBy: "0002"⏎relatesTo: ["0003"]⏎--- => <S2 c3
---⏎links:⏎  - {kind: amendedby, target: 2}⏎  - {kind: Extends, target: [3]}⏎--- => <A2 E3
---⏎links:⏎  - {kind: see-also, target: ADR-4}⏎--- => c4
+++⏎[[extra.links]]⏎kind = "supersedes"⏎target = 2⏎+++ => S2
"""
LANGUAGES = """
ステータス: 廃止（ADR-2 により置換） => <S2
ステータス: ADR-0002 に置き換えられた => <S2
ステータス: 承認済み（ADR-2 を supersede しない） =>
ステータス: 承認済み（ADR-2（旧方式）と ADR-3 を置き換える） => S2 S3
ステータス: 承認済み（ADR-2 の決定 3 を置換） => P2
ステータス: 承認済み（ADR-2 により一部置換） => <P2
ステータス: 承認済み（決定 2 は ADR-3 により置換） => <P3
ステータス: 承認済み。ADR-2 は ADR-3 により置換された。 => c2 c3
ステータス: 承認済み。ADR-2 を置換し、ADR-3 を補足する。 => E3 S2
ステータス: 承認済み（ADR-2 を全面的に置き換える） => S2
ステータス: 承認済み（ADR-2 を性能上の理由で置き換える） => S2
ステータス: 承認済み（ADR-2 を部分的に置き換える） => P2
ステータス: 承認済み（将来 ADR-2 により置換される予定） => c2
ステータス: 承認済み（ADR-2 を置き換えず、残す） =>
ステータス: 承認済み（ADR-2 の置き換えではなく追記） =>
ステータス: 承認済み（ADR-2 を置き換え、A ではなく B を使う） => S2
ステータス: 承認済み（ADR-2 を置き換える案は却下） =>
ステータス: 承認済み（ADR-2 を置き換えるかは未定） =>
ステータス: 承認済み。ADR-2 で置き換える予定 =>
ステータス: 承認済み（バッチ処理に限り ADR-2 を置き換える） => P2
ステータス: 承認済み（バッチ処理については ADR-2 を置き換える） => P2
ステータス: 承認済み（ADR-2 を置換。ただし認証は除く） => P2
상태: 승인됨 (ADR-2로 대체 예정) =>
---⏎status: superseded⏎superseded_by: [[0002-b]]⏎--- => <S2
ステータス: 承認済み（ADR-2 を置き換えるかたちで採用） => S2
ステータス: 承認済み（ADR-2 を置き換え今後はこちらを正とする） => S2
ステータス: ADR 2 個人情報の保管 を参照 => c2
## Status⏎⏎- 2023-01-01 承認⏎- 2023-06-01 ADR-2 により置換⏎- 2024-01-01 再承認 =>
置換対象: ADR-2 => S2
後継: [B](0002-b.md) => <S2
Statut : Remplacée par l'ADR-2 => <S2
Statut : Accepté. Annule et remplace l’ADR-2. => S2
Statut : Accepté, remplace partiellement ADR-2 => P2
Statut : Accepté. Ne remplace pas ADR-2. =>
Status: Ersetzt durch ADR-2 => <S2
Status: Durch ADR-2 ersetzt => <S2
Status: Akzeptiert, ersetzt ADR-2 => S2
Status: Akzeptiert. Diese Entscheidung löst ADR-2 ab. => S2
Status: Akzeptiert. Ersetzt ADR-2 nicht. =>
Estado: Reemplazada por el ADR-2 => <S2
Estado: Aceptado. Sustituye al ADR-2. => S2
Estado: Aceptado. No reemplaza a ADR-2. =>
Status: Substituída pela ADR-2 => <S2
Status: Aceito (substitui a ADR-2) => S2
状态：已被 ADR-2 取代 => <S2
状态：已接受，取代 ADR-2 => S2
状态：已接受，部分取代 ADR-2 => P2
상태: ADR-2로 대체됨 => <S2
상태: 대체됨 (ADR-2) => <S2
상태: 승인됨. ADR-2를 대체한다. => S2
상태: 승인됨. ADR-2를 대체하지 않는다. =>
"""


@pytest.mark.parametrize(
    ("text", "expected"), [row for rows in (WHOLE, PARTS, OTHERS, LANGUAGES) for row in table(rows)]
)
def test_spellings(text, expected):
    assert relations(f"{text}\n" if text.startswith(("---", "+++")) else f"# A\n\n{text}\n") == expected


@pytest.mark.parametrize(
    ("suffix", "text", "written"),
    [
        ("md", "# A\n\n> **Status:** Superseded, at last,\n> by [B](0002-b.md)\n", "0002-b.md"),
        ("md", "---\nsuperseded_by: ['ADR-2']\n---\n", "ADR-2"),
        ("md", "| Status | Superseded by ADR-2 |\n|--|--|\n", "ADR-2"),
        ("rst", "A\n====\n\n:Status: Superseded by :doc:`0002-b`\n", "0002-b"),
        ("rst", "A\n====\n\nStatus\n------\n\nSuperseded by B_.\n\n.. _B: 0002-b.rst\n", "B"),
        ("adoc", "= A\n:superseded-by: ADR-2\n", "ADR-2"),
        ("adoc", "= A\n\n== Status\n\nSuperseded by xref:0002-b.adoc[B]\n", "0002-b.adoc"),
    ],
)
def test_a_reference_has_its_span_in_every_format(suffix, text, written):
    (reference,) = adr(text, f"adr/0001-a.{suffix}").superseded_by
    assert (reference.number, covered(text, reference.span)) == (2, written)


def test_a_long_list_and_many_verbs_are_read_in_full():
    text = "Supersedes " + ", ".join(f"ADR-{it}" for it in range(2, 52)) + ". Extends ADR-60" * 25 + ". Replaces ADR-70"
    assert [it.number for it in adr(f"Status: Accepted. {text}\n").supersedes] == [*range(2, 52), 70]


@pytest.mark.parametrize(
    "reason", ["because it worked only in part", "which was built in part", "kept for reference only"]
)
def test_a_reason_does_not_limit_a_superseded_status(reason):
    assert adr(f"Status: Superseded by ADR-2, {reason}\n").state == "superseded"


def test_a_route_leads_to_a_record_in_any_markup(folder):
    folder.write("docs/adr/0002-b.mdx", "# B\n").write("docs/adr/0003-c.rst", "C\n====\n")
    assert folder.write(FIRST, "# A\n\nSee [B](0002-b) and [C](0003-c.html).\n").rules() == []


@pytest.mark.parametrize("limit", ["(partially)", "partially for retries"])
def test_a_record_with_only_a_partial_successor_is_not_superseded(limit):
    status = adr(f"Status: Superseded by ADR-2 {limit}\n").status
    assert (status.standing, status.label) == ("accepted", "Partly superseded")


def test_a_title_in_brackets_does_not_limit_a_superseded_status():
    assert adr("Status: Superseded by ADR-2 (Read only replicas)\n").state == "superseded"


def test_a_missing_record_after_a_plain_word_is_an_error_only_on_a_new_line(folder):
    folder.write(SECOND, "Status: Accepted\n").init().commit()
    folder.write(FIRST, "Status: Accepted. Supersedes the interim ADR-9.\n")
    assert [it.message for it in folder.check()] == ["there is no record ADR-9"]
    assert (folder.commit().errors(), "`interim ADR-9`" in folder.cli().out) == ([], True)


def test_a_word_under_other_projects_names_no_record_here(folder):
    folder.write(FIRST, "Status: Accepted\n").write(SECOND, "Status: Accepted. Supersedes the platform ADR-1\n")
    assert folder.rules() == ["adr/one-sided-supersession"]
    assert folder.configure("other-projects: [Platform]").rules() == []


def test_a_missing_record_after_a_plain_word_is_no_error(folder):
    assert folder.write(FIRST, "Status: Superseded by platform ADR-15\n").errors() == []


def test_a_series_is_cited_by_its_own_prefix():
    assert relations("Status: Accepted. Supersedes ARCH-002, OPS-12", "adr/ARCH-005-x.md") == "S2"


@pytest.mark.parametrize(
    "claim", ["Supersedes ADR-1 to ADR-4.", "Supersedes ADR-0001 through 0004.", "ADR-1〜ADR-4 を置き換える"]
)
def test_a_range_names_the_records_that_exist_in_it(folder, claim):
    for number in (1, 2, 4):
        folder.write(f"docs/adr/000{number}-old.md", "# Old\n\nStatus: Superseded\n")
    folder.write("docs/adr/0005-new.md", f"# New\n\nStatus: Accepted. {claim}\n")
    assert folder.errors() == []
    assert folder.facts("docs/adr/0005-new.md")["supersedes"] == [1, 2, 4]


def pairs(folder):
    return [edge[:3] for edge in derived(folder, edges)]


def test_a_number_means_the_record_in_the_same_folder(folder):
    for home in ("api/adr", "web/adr"):
        folder.write(f"{home}/0001-old.md", "Status: Accepted\n")
    folder.write("web/adr/0002-new.md", "Status: Accepted. Supersedes ADR-1\n")
    assert pairs(folder) == [("web/adr/0002-new.md", "supersedes", "web/adr/0001-old.md")]
    assert [(it.rule, it.path) for it in folder.check()] == [("adr/one-sided-supersession", "web/adr/0001-old.md")]


@pytest.mark.parametrize(
    ("named", "meant"),
    [
        ("[ADR-2](0003-c.md)", "0003-c.md"),
        ("[ADR-2](0003-c.html)", "0003-c.md"),
        ("[ADR-2](../old/0002-c.md)", "0003-c.md"),
        ("[ADR-3](0002-renamed.md)", "0002-b.md"),
        ("ADR-2", "0002-b.md"),
        ("OPS-ADR-2", "OPS-ADR-0002-x.md"),
        ("ADR-7-b", "7-b-y.md"),
        ("WEB-ADR-2", None),
        ("#305", None),
        ("305 (merged)", None),
        ("docs/specs/002-c.md", None),
        ("[2. The spec](../specs/002-c.md)", None),
        ("docs/adr/0002-b.md", "0002-b.md"),
    ],
)
def test_by_path_then_slug_then_number(folder, named, meant):
    for path in (SECOND, THIRD, "docs/adr/OPS-ADR-0002-x.md"):
        folder.write(path, "Status: Accepted\n")
    folder.write("docs/specs/002-c.md", "")
    folder.write("docs/adr/7-a-x.md", "# ADR 7-a: X\n").write("docs/adr/7-b-y.md", "# ADR 7-b: Y\n")
    folder.write(FIRST, f"Status: Superseded by {named}\n")
    assert pairs(folder) == [(f"docs/adr/{meant}", "supersedes", FIRST)] * bool(meant)
    assert meant or folder.errors() == []


def test_each_pair_is_drawn_once_by_its_closest_relation(folder):
    folder.write(FIRST, "Status: Accepted. Amended by ADR-2.\n\n## Context\n\nADR-1 is unlike ADR-2 and ADR-3.\n")
    folder.write(SECOND, "Status: Accepted. Amends ADR-1\n").write(THIRD, "Status: Accepted\n")
    assert pairs(folder) == [(SECOND, "amends", FIRST), (FIRST, "cites", THIRD)]


@pytest.mark.parametrize(
    ("citation", "is_cited"),
    [
        (f"`{LOG}`", True),
        (f"詳細は{LOG}を参照", True),
        ("`../artifacts/2026-03-02-magi-reminders.md` §3", True),
        ("2026-03-02-magi-reminders", True),
        ("[the log](../artifacts/2026-03-02-magi-reminders.md)", True),
        ("`other/2026-03-02-magi-reminders.md`", False),
        ("https://example.org/docs/artifacts/2026-03-02-magi-reminders.md", False),
        (f"```\n{LOG}\n```", False),
    ],
)
def test_cited_logs(healthy, citation, is_cited):
    healthy.write(ADR, f"# A\n\n{citation}\n")
    assert list(derived(healthy, cited_logs).get(ADR, ())) == [LOG] * is_cited


def test_a_shared_number_means_the_other_record(folder):
    folder.write(FIRST, "Status: Accepted. Supersedes ADR-1\n").write("docs/adr/0001-z.md", "Status: Superseded\n")
    assert pairs(folder) == [(FIRST, "supersedes", "docs/adr/0001-z.md")]


def test_inspect_lists_what_is_meant_and_what_is_missing(folder):
    folder.write(FIRST, "Supersedes: ADR-9, [x](20240101-gone.md), [y](0002-c.md)\n").write(THIRD, "# C\n")
    assert folder.facts(FIRST)["supersedes"] == [3, 9, "20240101-gone"]


@pytest.mark.parametrize(
    ("old", "more", "is_retired"),
    [
        ("Accepted", "## Links\n\n- Supersedes ADR-1 (retries only)", False),
        ("Partly superseded by ADR-2", "", False),
        ("Superseded", "## Links\n\n- Supersedes ADR-1 (retries only)", True),
    ],
)
def test_a_record_holds_if_either_side_says_that_only_a_part_is_replaced(folder, old, more, is_retired):
    folder.write(FIRST, f"Status: {old}\n").write(SECOND, f"Status: Accepted\nSupersedes: ADR-1\n\n{more}\n")
    assert derived(folder, AdrCollection).successors(FIRST) == [SECOND] * is_retired
    assert folder.rules() == []


def test_a_record_is_retired_by_its_status_or_by_a_successor_in_force(folder):
    folder.write(FIRST, "Status: Accepted\n").write(THIRD, "Status: Rejected\n")
    for status, retired in (("Draft", [THIRD]), ("Accepted", [FIRST, THIRD])):
        collection = derived(folder.write(SECOND, f"Status: {status}. Supersedes ADR-1\n"), AdrCollection)
        assert list(filter(collection.is_retired, collection.adrs)) == retired


@pytest.mark.parametrize(
    ("owner", "is_ours"),
    [("acme/billing の", False), ("platform リポジトリの", False), ("billing の", False), ("この", True)],
)
def test_another_projects_record_in_japanese(folder, owner, is_ours):
    folder.configure("version: 1\nother-projects: [billing]\n").write("docs/adr/0002-b.md", "# B\n\n状態: 承認済み\n")
    folder.write("docs/adr/0003-c.md", f"# C\n\n状態: 承認済み（{owner} ADR-0002 を置換）\n")
    assert folder.rules() == ["adr/one-sided-supersession"] * is_ours
