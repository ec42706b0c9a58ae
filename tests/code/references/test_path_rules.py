"""ref/gone-path and ref/empty-scope, with real git."""

import unicodedata

import pytest

from tests.code.records import DECISION_LINE, FOUR, ONE, adr, places, refs, underlined

QUEUE = "src/jobs/queue.py"
FIVE = "docs/adr/0005-later.md"
GONE = [("gone-path", FOUR, DECISION_LINE)]


def naming(folder, text, path=QUEUE, **parts):
    return folder.write(path, "QUEUE = []\nLIMIT = 10\n").write(FOUR, adr(4, text, **parts)).commit()


def move(folder, old, new):
    (folder.path / new).parent.mkdir(parents=True, exist_ok=True)
    folder.git("mv", old, new)
    return folder


def test_it_fires_on_the_commit_that_removes_the_code_and_on_no_other(adrs):
    naming(adrs, f"Jobs wait in `{QUEUE}:12`.").remove(QUEUE).stage()
    (finding,) = adrs.cli("check", "--hook", "--format", "json").json["findings"]
    assert (finding["rule"], finding["message"]) == ("ref/gone-path", f"{QUEUE} is gone: this change removes it")
    commit = adrs.commit().git("rev-parse", "HEAD")[:10]
    assert "gone-path" not in adrs.write("other.txt", "x").stage().cli("check", "--hook").text
    (finding,) = refs(adrs)
    assert (finding.line, underlined(finding), finding.fixes) == (DECISION_LINE, QUEUE, ())
    assert finding.message == f"{QUEUE} is gone: commit {commit} removed it"


def test_fix_follows_a_chain_of_renames_wherever_the_path_stands(adrs):
    naming(adrs, f"ジョブは `{QUEUE}` で待つ。\n\nSee {QUEUE}.")
    move(adrs, QUEUE, "lib/queue.py").append("lib/queue.py", "A = 1\n").commit()
    (finding,) = refs(move(adrs, "lib/queue.py", "lib/line.py"))
    assert finding.message == f"{QUEUE} is gone: it has moved to lib/line.py"
    adrs.cli("check", "--fix")
    assert adrs.read(FOUR) == adr(4, "ジョブは `lib/line.py` で待つ。\n\nSee lib/line.py.")


@pytest.mark.parametrize(
    ("written", "old", "new", "mended"),
    [
        ("src/jobs/", "src/jobs", "src/work", "src/work/"),
        ("src/jobs/**", "src/jobs", "lib", "lib/**"),
        ("jobs/queue.py", QUEUE, "src/work/queue.py", "work/queue.py"),
        ("jobs/queue.py", QUEUE, "lib/queue.py", "lib/queue.py"),
        ("queue.py", QUEUE, "src/jobs/line.py", "line.py"),
        (f"../../{QUEUE}", QUEUE, "lib/queue.py", "../../lib/queue.py"),
        (QUEUE, QUEUE, f"app/{QUEUE}", f"app/{QUEUE}"),
    ],
)
def test_fix_keeps_the_way_it_was_written(adrs, written, old, new, mended):
    move(naming(adrs, f"Jobs wait in `{written}`."), old, new)
    assert "gone-path" in adrs.cli("check", "--hook").out
    adrs.commit().cli("check", "--fix")
    assert adrs.read(FOUR) == adr(4, f"Jobs wait in `{mended}`.")


@pytest.mark.parametrize(
    ("text", "is_stale"),
    [
        ("We will delete `{}`.", False),
        ("We remove the module that\nholds the jobs, in `{}`.", False),
        ("`{}` → `lib/queue.py`", False),
        ("`{}` を削除する。", False),
        ("Jobs used to wait in `{}`.", False),
        ("These are removed:\n\n- `{}`", False),
        ("| Moved from | To |\n|---|---|\n| `{}` | lib |", False),
        ("`{0}` is slow. So `{0}` is retired.", False),
        ("See [`{0}`](../../{0}).", False),
        ("```\n{}\n```", False),
        ("### Files to Modify\n\n1. `{}` - add the queue", False),
        ("- Charts/files touched: `a.py`,\n  `{}`", False),
        ("Jobs currently wait in `{}`.", True),
        ("We keep the existing `{}`.", True),
        ("Expired jobs are removed by `{}`.", True),
        ("`{}` removes expired jobs.", True),
        ("The `{}` module removes expired jobs.", True),
        ("`{}` moves to the library.", False),
        ("統合テストは `{}` に置く。", True),
        ("The delete endpoint lives in `{}`.", True),
        ("After the move from `{}`, jobs wait in the library.", False),
        ("Do not delete `{}`; billing needs it.", True),
        ("`{}` is not removed.", True),
        ("`{}` は削除しない。", True),
        ("Instead of cron, we use `{}`.", True),
        ("ユーザー削除 API は `{}` に実装する。", True),
        ("cron を廃止し、`{}` を使う。", True),
        ("`{}` は廃止し使わない。", False),
        ("Previously, we kept the jobs in `{}`.", False),
        ("かつては設定を `{}` に置いていた。", False),
        ("削除済みの `{}` に代わるものは要らない。", False),
        ("旧 `{}` を見直す。", False),
        ("削除するファイルは `{}`。", False),
        ("We drop Redis. Jobs wait in `{}`.", True),
        ("Files: `a.py` (deleted), `{}`", True),
        ("Run `python {} --all` each night.", True),
    ],
)
def test_it_is_silent_where_the_sentence_orders_or_recalls_the_removal(adrs, text, is_stale):
    assert places(naming(adrs, text.format(QUEUE)).remove(QUEUE)) == GONE * is_stale


def test_it_is_silent_where_the_adrs_own_commit_or_an_earlier_one_made_it(adrs):
    adrs.write(QUEUE, "A = 1\n").write("src/a.py", "B = 1\n").commit().remove("src/a.py").commit()
    adrs.remove(QUEUE).write(FOUR, adr(4, f"About `{QUEUE}` and `src/a.py`.")).stage()
    assert places(adrs, staged=True) == places(adrs.commit()) == []


def test_a_renamed_adr_keeps_its_age(adrs):
    naming(adrs, f"Jobs wait in `{QUEUE}`.").remove(QUEUE).commit()
    assert len(places(move(adrs, FOUR, "docs/adr/0004-work.md").commit())) == 1


def test_an_adr_from_a_branch_that_had_not_seen_the_removal(adrs, monkeypatch):
    adrs.write(QUEUE, "A = 1\n").commit().git("branch", "topic")
    adrs.remove(QUEUE).commit().git("switch", "-q", "topic")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2090-01-01T00:00:00Z")
    adrs.write(FOUR, adr(4, f"Jobs wait in `{QUEUE}`.")).commit().git("merge", "-q", "main")
    assert places(adrs) == GONE


def test_the_cached_history_follows_a_switch_of_branch(adrs):
    naming(adrs, f"Jobs wait in `{QUEUE}` and `src/b.py`.").git("branch", "topic")
    assert places(adrs.write("src/b.py", "").commit().remove("src/b.py").commit()) == GONE
    adrs.git("switch", "-q", "topic")
    assert places(adrs) == []
    assert places(adrs.remove(QUEUE).commit()) == GONE


@pytest.mark.parametrize("status", ["Proposed", "Rejected", "Deprecated"])
def test_only_accepted_adrs(adrs, status):
    naming(adrs, f"In `{QUEUE}`.", status=status, front="governs: [none/**]")
    assert places(adrs.remove(QUEUE).commit()) == []


def test_a_path_that_fits_another_file_or_that_git_now_ignores(adrs):
    adrs.write("web/jobs/queue.py", "").write("conf/local.env", "A=1\n")
    naming(adrs, "In `jobs/queue.py` and `conf/local.env`.").remove(QUEUE).remove("conf/local.env")
    assert places(adrs.write(".gitignore", "*.env\n").commit()) == []


def test_a_waiver_in_the_adr(adrs):
    naming(adrs, f"<!-- magi-lint: ignore ref/gone-path -- kept as written -->\nIn `{QUEUE}`.")
    assert adrs.remove(QUEUE).commit().rules() == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("0004-jobs.rst", f"Jobs\n====\n\n:Status: Accepted\n\nThey wait in ``{QUEUE}``.\n"),
        ("0004-jobs.adoc", f"= Jobs\n\n== Status\n\nAccepted\n\n== Decision\n\nThey wait in `{QUEUE}`.\n"),
    ],
)
def test_other_formats(adrs, name, text):
    adrs.write(QUEUE, "A = 1\n").write(f"docs/adr/{name}", text).commit()
    move(adrs, QUEUE, "lib/queue.py").commit().cli("check", "--fix")
    assert adrs.read(f"docs/adr/{name}") == text.replace(QUEUE, "lib/queue.py")


def test_an_empty_scope_on_the_commit_that_empties_it(adrs):
    naming(adrs, "Keep.", front='governs: ["docs/**", "src/jobs/*.py"]')
    assert places(adrs) == []
    assert "ref/empty-scope" in adrs.remove(QUEUE).stage().cli("check", "--hook").out
    (finding,) = refs(adrs)
    assert (finding.rule, finding.line, underlined(finding)) == ("ref/empty-scope", 2, "src/jobs/*.py")
    assert finding.message == "the scope's src/jobs/*.py matches no file"


@pytest.mark.parametrize(
    ("front", "empty"),
    [
        ("governs: [src, src/jobs/, './src/**/*.{py,ts}', 'src/j*', '!dist/**', 'app/[id]/*']", []),
        ("governs: [lib, '*.py', 'src/*']", ["lib", "*.py"]),
        ("governs: [., ./, src//jobs, 'src\\jobs', '`src/**`']", []),
        ("files: src/**/*.{ts,js}, src/**", ["src/**/*.{ts,js}"]),
        ("affects: [billing, all teams, lib/**]", ["lib/**"]),
        ("affects:\n- {type: path, pattern: lib/**}\n- {type: package, pattern: zod}", ["lib/**"]),
        ("affects:\n- {type: path, pattern: lib/**, negate: true}\n- {type: path, pattern: x/**, repo: a/b}", []),
    ],
)
def test_scopes_in_front_matter(folder, front, empty):
    folder.write(QUEUE, "").write("app/[id]/page.tsx", "").write(FOUR, adr(4, front=front))
    assert [underlined(finding) for finding in refs(folder)] == empty


@pytest.mark.parametrize(
    ("field", "empty"),
    [
        ("Governs: src/**, lib/**", ["lib/**"]),
        ("- **Affects:** `lib/a.py` and `src/jobs`", ["lib/a.py"]),
        ("**Files**:\n\n- `lib/a.py`: the store\n- `lib/b.py` (deleted)\n\nAnd `lib/c.py`.", ["lib/a.py"]),
        ("| Field | Value |\n|---|---|\n| Governs | `lib/**` |", ["lib/**"]),
        ("## Governs\n\n- `lib/**`", ["lib/**"]),
        ("## Context\n\n## Steps\n\n- Files: `lib/a.py`\n- Governs: `lib/**`", ["lib/**"]),
        ("Affects: frontend/backend teams, and Node.js", []),
    ],
)
def test_scopes_in_fields(folder, field, empty):
    folder.write(QUEUE, "").write(FOUR, f"# Jobs\n\nStatus: Accepted\n\n{field}\n")
    assert [underlined(finding) for finding in refs(folder)] == empty


def test_the_globs_of_front_matter_that_is_not_valid_yaml_lose_their_quotes(folder):
    folder.write(QUEUE, "").write(FOUR, adr(4, front='governs: [src/*/*.{py,ts}, "src/jobs", "lib"]'))
    assert [finding.message for finding in refs(folder)] == ["the scope's lib matches no file"]


def test_a_waiver_in_front_matter(folder):
    front = "governs:\n  - lib/**\n  # magi-lint: ignore ref/empty-scope -- comes in spring\n  - web/**"
    assert [underlined(finding) for finding in folder.write(FOUR, adr(4, front=front)).check()] == ["lib/**"]


def test_a_packages_adr_may_give_globs_from_the_package(folder):
    folder.write(f"api/{QUEUE}", "").write(f"api/{FOUR}", adr(4, front="governs: [src/**]"))
    assert refs(folder) == []


def test_a_glob_that_would_never_finish_is_counted(folder):
    folder.write("a" * 60, "").write(FOUR, adr(4, front=f"governs: ['{'*a' * 30}b', '{'{a,b}' * 9}', '{{-5..9999}}']"))
    assert "3 globs are too intricate" in folder.cli("check").out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_fix_keeps_the_encoding_and_line_ends(adrs, encoding):
    text = adr(4, f"予約の確認メールは、送信に時間がかかるので `{QUEUE}` で待たせる。").replace("\n", "\r\n")
    adrs.write(QUEUE, "A = 1\n").write(FOUR, text.encode(encoding)).commit()
    move(adrs, QUEUE, "lib/queue.py").cli("check", "--fix")
    assert (adrs.path / FOUR).read_bytes() == text.replace(QUEUE, "lib/queue.py").encode(encoding)


def test_a_file_name_in_the_other_unicode_form(adrs):
    stored = unicodedata.normalize("NFD", "src/ガイド/ジョブ.py")
    naming(adrs, "In `src/ガイド/ジョブ.py`.", stored, front="governs: [src/ガイド/*.py]")
    assert places(adrs) == []
    assert [rule for rule, _, _ in places(adrs.remove(stored).commit())] == ["empty-scope", "gone-path"]


@pytest.mark.parametrize(
    "sentence",
    ["`src/a.py` deletes old rows.", "We move all retries into `src/a.py`.", "We replace cron with `src/a.py`."],
)
def test_a_verb_of_removal_that_is_said_of_something_else(adrs, sentence):
    adrs.write("src/a.py", "A = 1\n").write(ONE, adr(1, sentence)).commit().git("mv", "src", "pkg")
    assert places(adrs, staged=True) == [("gone-path", ONE, DECISION_LINE)]


@pytest.mark.parametrize("moves_along", [True, False])
def test_an_empty_file_moves_only_with_its_folder(adrs, moves_along):
    adrs.write("soap/__init__.py", "").write("soap/a.py", "A = 1\n").write(ONE, adr(1, "See `soap/__init__.py`."))
    adrs.commit().git("rm", "-qr", "soap")
    adrs.write("mail/__init__.py", "").write("mail/a.py", "A = 1\n" if moves_along else "import smtplib\n").stage()
    (finding,) = refs(adrs, staged=True)
    assert ("moved to mail/__init__.py" in finding.message) == moves_along


@pytest.mark.parametrize("is_renamed", [True, False])
def test_an_adr_that_got_its_name_in_a_merge(adrs, is_renamed):
    text, draft = adr(4, "It lives in `src/a.py`."), "docs/adr/0004-draft.md"
    adrs.write("src/a.py", "x = 1\n").commit().git("branch", "other")
    adrs.write(draft if is_renamed else "y.txt", text if is_renamed else "y").commit().git("switch", "-q", "other")
    adrs.write("z.txt", "z").commit().git("switch", "-q", "main")
    adrs.git("merge", "-q", "--no-commit", "--no-ff", "other")
    if is_renamed:
        adrs.remove(draft)
    adrs.write(FOUR, text).commit().git("mv", "src/a.py", "src/b.py")
    assert places(adrs.commit()) == [("gone-path", FOUR, DECISION_LINE)]


@pytest.mark.parametrize("written", ["`src/jobs/`", "`src/jobs`", "src/jobs/", "`src/jobs/**`", "`./src/jobs/`"])
@pytest.mark.parametrize("new", ["src/workers", "lib/jobs", "packages/core/src/jobs"])
def test_a_folder_that_moved(adrs, written, new):
    adrs.write("src/jobs/a.py", "x = 1\n").write("src/main.py", "y = 2\n")
    adrs.write(FOUR, adr(4, f"Jobs live in {written} from now on.")).commit()
    adrs.write(f"{new}/a.py", "x = 1\n").git("rm", "-rq", "src/jobs")
    (finding,) = refs(adrs.commit())
    assert finding.message.endswith(f"is gone: it has moved to {new}")


def test_a_folder_that_only_ignored_files_keep_on_disk_is_gone(adrs):
    adrs.write("src/jobs/a.py", "x = 1\n").write(".gitignore", "*.pyc\n").write(FOUR, adr(4, "See `src/jobs/`."))
    adrs.commit().git("mv", "src/jobs", "src/workers")
    (finding,) = refs(adrs.write("src/jobs/__pycache__/a.pyc", b"\0").commit())
    assert finding.message == "src/jobs/ is gone: it has moved to src/workers"


def test_a_commit_that_leaves_many_adrs_stale_is_one_finding(adrs):
    for number in range(4, 10):
        adrs.write(f"docs/adr/000{number}-a.md", adr(number, f"See `src/{number}.py`.")).write(f"src/{number}.py", "")
    adrs.commit().git("rm", "-rq", "src")
    assert [len(it.related) for it in refs(adrs.commit())] == [5]


def test_a_name_that_was_used_again_leads_where_it_first_went(adrs):
    adrs.write("charts/web/values.yaml", "first\n").write(FOUR, adr(4, "See `charts/web`.")).commit()
    adrs.git("mv", "charts/web", "charts/site")
    adrs.commit().write("charts/web/values.yaml", "second\n").write("docs/adr/0005-b.md", adr(5, "See `charts/web`."))
    adrs.commit().git("mv", "charts/web", "charts/shop")
    assert [it.fixes[0].text for it in refs(adrs.commit())] == ["charts/site", "charts/shop"]


def test_a_file_that_was_split_gets_no_fix(adrs):
    lines = [f"STEP_{number} = {number}\n" for number in range(20)]
    adrs.write("src/steps.py", "".join(lines)).write(FOUR, adr(4, "See `src/steps.py`.")).commit()
    adrs.remove("src/steps.py").write("src/old.py", "".join(lines[:13])).write("src/new.py", "".join(lines[13:]))
    for (finding,) in (refs(adrs.stage()), refs(adrs.commit())):
        assert (finding.message, finding.fixes) == ("src/steps.py is gone: it has moved to src/old.py", ())


def test_one_word_does_not_name_a_folder_deep_in_the_tree(adrs):
    adrs.write("tools/lint/shared/a.py", "").write(FOUR, adr(4, "There is a `shared/` bucket.")).commit()
    adrs.git("rm", "-rq", "tools")
    assert places(adrs) == []


def test_the_context_is_never_rewritten_and_is_history_after_the_change(adrs):
    text = adr(4).replace("## Decision", "## Context\n\nAgents live in `pi/agents.py`.\n\n## Decision")
    adrs.write("pi/agents.py", "x = 1\n").write(FOUR, text).commit().git("mv", "pi", "lib")
    assert [(it.rule, it.fixes) for it in refs(adrs)] == [("ref/gone-path", ())]
    assert places(adrs.commit()) == []
    assert "ref/gone-path" in adrs.cli("check", "--all").out
    assert len(places(adrs.append(FOUR, "\nThey stay in `pi/agents.py`.\n").commit())) == 1


@pytest.mark.parametrize(
    ("message", "note", "is_stale"),
    [
        ("Drop the queue (ADR 4)", "", False),
        ("Drop the queue", "\nThe queue went in March.\n", False),
        ("By ADR-3", "", True),
    ],
)
def test_a_deletion_that_edits_or_cites_the_adr_had_it_in_view(adrs, message, note, is_stale):
    naming(adrs, f"Jobs wait in `{QUEUE}`.").remove(QUEUE).append(FOUR, note).stage()
    assert places(adrs) == GONE
    adrs.git("commit", "-qm", message)
    assert places(adrs) == GONE * is_stale


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_line_that_is_younger_than_a_names_first_file_is_not_sent_to_that_file(adrs, is_committed):
    adrs.write("src/q.py", "QUEUE = []\n" * 9).write(FOUR, adr(4, "Jobs wait in `src/q.py`.")).commit()
    adrs.git("mv", "src/q.py", "src/queue.py")
    adrs.commit().write("src/q.py", "QUOTA = 1\n" * 9).append(FOUR, "\nQuotas are in `src/q.py`.\n").commit()
    adrs.git("mv", FOUR, record := "docs/adr/0004-queues.md")
    adrs.commit().git("mv", "src/q.py", "src/quota.py")
    if is_committed:
        adrs.commit()
    assert [it.message.rpartition(" ")[2] for it in refs(adrs)] == ["src/queue.py", "src/quota.py"]
    adrs.cli("check", "--fix")
    assert adrs.read(record).endswith("Jobs wait in `src/queue.py`.\n\nQuotas are in `src/q.py`.\n")


@pytest.mark.parametrize(("globs", "findings"), [("a/**, b/**", 1), ("a/**, b/**, docs/**", 2)])
def test_a_scope_that_matches_nothing_at_all_is_one_finding(adrs, globs, findings):
    adrs.write(FOUR, adr(4, front=f"governs: {globs}"))
    assert (len(refs(adrs)), len(refs(adrs.commit()))) == (findings, findings)
    adrs.cli("baseline")
    assert adrs.cli("check", "--format", "json").json["summary"]["baselined"] == 2


@pytest.mark.parametrize(
    ("later", "is_history"),
    [
        (f"`{QUEUE}` was removed with the old scheduler.", True),
        ("The scheduler is no longer in `src/jobs/`.", True),
        (f"Retries are counted in `{QUEUE}`.", False),
        ("`src/other.py` was removed.", False),
        ("We moved the timers out of `src/`.", False),
    ],
)
def test_a_removal_that_a_later_adr_tells_of_is_history(adrs, later, is_history):
    naming(adrs.write("src/keep.py", ""), f"Jobs wait in `{QUEUE}`.").remove(QUEUE).commit()
    adrs.write(FIVE, adr(5, later)).commit()
    assert places(adrs) == ([] if is_history else GONE)
    assert f"{FOUR}:{DECISION_LINE}" in adrs.cli("check", "--all").out


@pytest.mark.parametrize(("status", "is_history"), [("Accepted", True), ("Rejected", False)])
def test_a_removal_that_another_adr_ordered_is_said_once(adrs, status, is_history):
    naming(adrs, f"Jobs wait in `{QUEUE}`.").write(FIVE, adr(5, f"We will delete `{QUEUE}`.", status=status)).commit()
    assert places(adrs.remove(QUEUE)) == GONE
    assert places(adrs.commit()) == ([] if is_history else GONE)


def test_an_order_about_an_earlier_file_of_the_name_tells_nothing(adrs):
    adrs.write(QUEUE, "OLD = 1\n").write(FIVE, adr(5, f"We will delete `{QUEUE}`.")).commit().remove(QUEUE).commit()
    assert places(naming(adrs, f"Jobs wait in `{QUEUE}`.").remove(QUEUE).commit()) == GONE


def test_an_amendment_makes_it_history_and_an_older_sentence_on_another_move_does_not(adrs):
    naming(adrs, f"Jobs wait in `{QUEUE}`.\n\nTimers were moved out of their module, and jobs stay in `{QUEUE}`.")
    assert places(adrs.remove(QUEUE).commit()) == GONE
    assert places(adrs.append(FOUR, "\nAmendment: the scheduler no longer lives under `src/jobs/`.\n")) == []


def test_fix_leaves_the_old_name_where_an_adr_records_the_rename(adrs):
    move(naming(adrs, f"Jobs wait in `{QUEUE}`."), QUEUE, "lib/queue.py")
    adrs.write(FIVE, adr(5, f"We rename `{QUEUE}`. Earlier records keep the old name.")).commit().cli("check", "--fix")
    assert adrs.read(FOUR) == adr(4, f"Jobs wait in `{QUEUE}`.")
