import pytest

from tests.commands.refactor.test_moving import BASELINE, adr, every_way
from tests.support import ADR, LOG

QUEUE, CACHE = "docs/adr/0002-queue.md", "docs/adr/0002-cache.md"
INDEX = "docs/adr/README.md"


@every_way
def test_a_new_number_goes_everywhere_that_means_the_record(repo, move):
    files = {
        "docs/adr/000{0}-queue.md": '---\nid: "000{0}"\n---\n# ADR-{0}: 2 queues\n\nStatus: Superseded by ADR-3\n',
        "docs/adr/0003-bus.md": "---\nstatus: accepted\nsupersedes: [{0}]\n---\n# Bus\n\n[{0}. Q](000{0}-queue.md)\n",
        "src/a.py": "# ADR-000{0}, ADR {0}, adr000{0}; not ADR-0020, 2 or billing-api's ADR-2\n",
        INDEX: f"| No | Title |\n|--|--|\n| 1 | [One]({ADR[9:]}) |\n"
        "| {0} | [2 queues](000{0}-queue.md) |\n| 3 | [Bus](0003-bus.md) |\n",
        LOG: repo.read(LOG) + "\nThis follows ADR-000{0}.\n",
        "CHANGELOG.md": "Added ADR-0002.\n",
    }
    for name, text in files.items():
        repo.write(name.format(2), text.replace("{0}", "2"))
    move(repo.commit(), QUEUE, "docs/adr/0007-queue.md")
    for name, text in files.items():
        assert repo.read(name.format(7)) == text.replace("{0}", "7")
    assert repo.errors() == []


@every_way
def test_the_number_in_a_links_anchor_follows_the_title(repo, move):
    repo.write(QUEUE, "# ADR-0002: Queue\n\nStatus: Accepted\n").write("README.md", f"[Q]({QUEUE}#adr-0002-queue)\n")
    move(repo.commit(), QUEUE, "docs/adr/0007-queue.md")
    assert repo.read("README.md") == "[Q](docs/adr/0007-queue.md#adr-0007-queue)\n"


@every_way
def test_other_digits_in_an_anchor_stay(repo, move):
    repo.write(QUEUE, "# 2. 認証 by OAuth2 in 2 steps\n\nStatus: Accepted\n")
    link = "[Q](docs/adr/000{0}-queue.md#{0}-%E8%AA%8D%E8%A8%BC-by-oauth2-in-2-steps)\n"
    move(repo.write("README.md", link.format(2)).commit(), QUEUE, "docs/adr/0007-queue.md")
    assert repo.read("README.md") == link.format(7)


@every_way
def test_a_count_of_records_is_no_number_of_one(repo, move):
    text = "\n今期は ADR 2件を足した。ADR {} 本文と ADR-{} 本番移行を見よ。\n"
    repo.write(QUEUE, adr(2)).append(ADR, text.format(2, 2)).write("README.md", text.format(2, 2))
    move(repo.commit(), QUEUE, "docs/adr/0007-queue.md")
    assert [repo.read(path).endswith(text.format(7, 7)) for path in (ADR, "README.md")] == [True, True]


@pytest.mark.parametrize(
    ("neighbour", "title", "expected"),
    [
        ("1. 保存先", "2 段階認証", "2 段階認証"),
        ("Storage", "2 Factor Login", "2 Factor Login"),
        ("1. Storage", "2 queues", "2 queues"),
        ("1. Storage", "2 Factor Login", "2 Factor Login"),
        ("1. Storage", "2 Queue each job", "7 Queue each job"),
        ("1 保存先", "2 キューを使う", "7 キューを使う"),
    ],
)
def test_a_bare_number_in_a_title_changes_only_where_titles_have_ids(folder, neighbour, title, expected):
    folder.write("docs/adr/0001-a.md", f"# {neighbour}\n").write(QUEUE, f"# {title}\n").init().commit()
    result = folder.cli("renumber", "2", "7")
    assert folder.read("docs/adr/0007-queue.md") == f"# {expected}\n"
    assert ("2 may be a word of the title" in result.out + result.err) == (title == expected)


@every_way
def test_the_file_of_checks_follows_a_record_that_nothing_cites(repo, move):
    checks = "enforce:\n  - forbid-file: a.pem\n"
    move(repo.write(QUEUE, adr(2)).write(QUEUE.replace(".md", ".enforce.yaml"), checks).commit(), QUEUE, CACHE)
    assert (repo.read(CACHE.replace(".md", ".enforce.yaml")), repo.errors()) == (checks, [])


def test_what_was_taken_for_another_projects_number_is_listed(repo):
    repo.write(QUEUE, adr(2)).write("src/a.py", "# rate-limit ADR-2\n# rate-limit ADR-1\n# ADR-2\n").commit()
    left = repo.cli("renumber", QUEUE).out.partition("Left for you:")[2]
    assert left.strip() == "src/a.py:1: ADR-2 may be another project's"


def test_fixing_twice_after_a_shift_of_numbers_shifts_the_citations_once(repo):
    repo.write(QUEUE, adr(2)).write("docs/adr/0003-bus.md", adr(3, "Use a bus")).write("a.py", "# ADR-2\n# ADR-3\n")
    repo.commit().git("mv", "docs/adr/0003-bus.md", "docs/adr/0004-bus.md")
    repo.git("mv", QUEUE, "docs/adr/0003-queue.md")
    for _ in range(2):
        repo.cli("check", "--fix")
        assert repo.read("a.py") == "# ADR-3\n# ADR-4\n"


@pytest.fixture
def merging(repo):
    """Two branches have each added an ADR-2, and cited it."""
    repo.git("switch", "-qc", "topic")
    repo.write(CACHE, adr(2, "Use a cache")).write("src/cache.py", "# ADR-0002\n").commit().git("switch", "-q", "main")
    repo.write(QUEUE, adr(2)).write("src/queue.py", "# ADR-0002\n").commit()
    repo.git("merge", "-q", "--no-commit", "topic")
    return repo


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_shared_number_is_rewritten_only_where_history_tells(merging, is_committed):
    merging.write("README.md", f"ADR-0002\n[ADR-0002]({CACHE}) [ADR-0002]({QUEUE})\n")
    ran = (merging.commit() if is_committed else merging).cli("renumber", CACHE)
    assert merging.read("docs/adr/0003-cache.md").startswith("# 3. Use a cache")
    assert merging.read(QUEUE) == adr(2)
    assert [merging.read(f"src/{name}.py") for name in ("cache", "queue")] == ["# ADR-0003\n", "# ADR-0002\n"]
    assert merging.read("README.md") == f"ADR-0002\n[ADR-0003](docs/adr/0003-cache.md) [ADR-0002]({QUEUE})\n"
    assert ran.out.partition("Left for you:\n")[2] == f"  README.md:1: the number 0002 may mean {CACHE}, {QUEUE}\n"
    assert merging.stage().errors(staged=True) == []


@pytest.mark.parametrize("when", ["while merging", "in the merge commit", "after the merge"])
def test_fix_tells_the_two_apart_after_a_plain_rename(merging, when):
    (merging.commit() if when == "after the merge" else merging).git("mv", CACHE, "docs/adr/0003-cache.md")
    if when == "in the merge commit":
        merging.commit()
    assert merging.cli("--fix", "--strict").status == 0
    assert [merging.read(f"src/{name}.py") for name in ("cache", "queue")] == ["# ADR-0003\n", "# ADR-0002\n"]


def test_fix_twice_does_not_move_a_citation_twice(repo):
    repo.write(QUEUE, adr(2)).write("docs/adr/0003-bus.md", adr(3, "Bus")).write(
        "a.py", "# q: ADR-2\n# b: ADR-3\n"
    ).commit()
    repo.git("mv", "docs/adr/0003-bus.md", "docs/adr/0004-bus.md")
    repo.git("mv", QUEUE, "docs/adr/0003-queue.md")
    for _ in range(2):
        repo.cli("--fix")
        assert repo.read("a.py") == "# q: ADR-3\n# b: ADR-4\n"
    repo.commit().cli("--fix")
    assert repo.read("a.py") == "# q: ADR-3\n# b: ADR-4\n"


def test_without_git_a_shared_number_is_only_listed_and_its_baseline_entry_goes(healthy):
    healthy.write(QUEUE, adr(2)).write(CACHE, adr(2)).write("a.py", "# ADR-2\n").cli("baseline")
    assert "could be" in healthy.cli("renumber", "2").err
    assert "a.py:1: the number 2 may mean" in healthy.cli("renumber", CACHE).out
    assert (healthy.read("a.py"), healthy.rules()) == ("# ADR-2\n", [])
    assert '"entries": []' in healthy.read(BASELINE)


def test_a_number_on_any_branch_is_taken(repo):
    repo.git("switch", "-qc", "topic")
    repo.write(QUEUE, adr(2)).commit().git("switch", "-qc", "gone")
    repo.write("docs/adr/0005-bus.md", adr(5)).commit().git("update-ref", "refs/remotes/origin/bus", "HEAD")
    repo.git("switch", "-q", "main")
    repo.git("branch", "-qD", "gone")
    assert "the number 5 is taken by origin/bus:docs/adr/0005-bus.md" in repo.cli("renumber", ADR, "5").err
    assert "the number 2 is taken by " in repo.cli("renumber", ADR, "2").err
    assert "has the number 1 already" in repo.cli("renumber", ADR, "1").err
    assert "to docs/adr/0006-keep" in repo.cli("renumber", "1", "--dry-run").out
    assert repo.cli("new", "adr", "x")[1:] == ("docs/adr/0006-x.md\n", "origin/bus has the number 5 already.\n")


def test_a_rest_title_keeps_an_underline_that_fits_and_its_toctree_entry(folder):
    text = ".. _ADR-{0}:\n\n{0}. Queue\n{1}\n\n:Status: Accepted\n"
    index = "ADRs\n====\n\n.. toctree::\n\n   {0:04}-queue\n\nSee :doc:`ADR-{0} <{0:04}-queue>`.\n"
    folder.write("docs/adr/0009-queue.rst", text.format(9, "=" * 8)).write("docs/adr/index.rst", index.format(9))
    assert folder.cli("renumber", "9").status == 0
    assert folder.read("docs/adr/0010-queue.rst") == text.format(10, "=" * 9)
    assert (folder.read("docs/adr/index.rst"), folder.rules()) == (index.format(10), [])


def test_another_folders_number_is_not_touched(folder):
    for package in ("a", "b"):
        folder.write(f"{package}/docs/adr/0001-x.md", adr(1)).write(f"{package}/main.py", "# ADR-0001\n")
    folder.cli("renumber", "a/docs/adr/0001-x.md")
    assert [folder.read(f"{package}/main.py") for package in "ab"] == ["# ADR-0002\n", "# ADR-0001\n"]


def test_a_dated_record_has_no_number(folder):
    assert "has no number" in folder.write("adr/20240101-a.md", "# A\n").cli("renumber", "adr/20240101-a.md").err


def test_the_other_record_of_a_shared_number_keeps_its_title_and_its_own_mentions(repo):
    text = "# ADR-0002: Queue\n\nStatus: Accepted\n\n## Context\n\nThis is ADR-0002.\n"
    repo.write(QUEUE, text).commit().write(CACHE, adr(2, "Use a cache")).commit()
    assert "Left for you" not in repo.cli("renumber", CACHE).out
    assert repo.read(QUEUE) == text


def test_names_in_code_keep_their_digits(repo):
    code = 'import adr0002_backfill\nopen("data/adr-0002.csv")\nadr_2 = 1  # ![](adr-0002-flow.png)\n'
    repo.write(QUEUE, adr(2)).write("a.py", code + "# ADR-0002\n").commit().cli("renumber", QUEUE)
    assert repo.read("a.py") == code + "# ADR-0003\n"


def test_every_field_that_has_the_bare_number(repo):
    front = "---\namends: {0}\nrelated: [{0}]\nlinks:\n  - target: {0}\n    kind: RelatesTo\n---\n# Bus\n"
    repo.write(QUEUE, adr(2)).write("docs/adr/0003-bus.md", front.format(2)).commit().cli("renumber", QUEUE)
    assert repo.read("docs/adr/0003-bus.md") == front.format(4)


def test_an_id_beside_a_path_means_that_paths_record(repo):
    paying = "pay/docs/adr/0002-cards.md"
    repo.write(QUEUE, adr(2)).write(paying, adr(2, "Take cards"))
    repo.write("pay/a.py", f"# ADR-0002 ({QUEUE})\n").write("main.py", f"# ADR-0002, see {paying}\n")
    repo.commit().cli("renumber", paying, "7")
    assert repo.read("pay/a.py") == f"# ADR-0002 ({QUEUE})\n"
    assert repo.read("main.py") == "# ADR-0007, see pay/docs/adr/0007-cards.md\n"


def test_a_citation_that_the_new_number_takes_over_is_listed(repo):
    repo.write(QUEUE, adr(2)).write("pay/docs/adr/0001-cards.md", adr(1, "Take cards")).write("pay/a.py", "# ADR-2\n")
    left = repo.commit().cli("renumber", "pay/docs/adr/0001-cards.md").out.partition("Left for you:")[2]
    assert left.strip() == f"pay/a.py:1: ADR-2 meant {QUEUE}, and is now this record's id too"


def test_a_space_is_escaped_in_a_link_alone(repo):
    repo.write(QUEUE, adr(2)).write("a.sh", f"cat '{QUEUE}'  # [Q]({QUEUE})\n")
    repo.commit().cli("mv", QUEUE, "docs/adr/0002 Queue.md")
    assert repo.read("a.sh") == "cat 'docs/adr/0002 Queue.md'  # [Q](docs/adr/0002%20Queue.md)\n"


@pytest.mark.parametrize("written", ["{}-queue(v2).md", "<{}-queue(v2).md>", '{}-queue(v2).md "The queue"'])
def test_a_row_follows_a_record_whose_name_has_brackets(repo, written):
    rows = f"| No | Title |\n|--|--|\n| 1 | [One]({ADR[9:]}) |\n| {{}} | [Queue]({written}) |\n"
    repo.write("docs/adr/0002-queue(v2).md", adr(2)).write(INDEX, rows.format(2, "0002")).commit()
    repo.cli("renumber", "2", "7")
    assert repo.read(INDEX) == rows.format(7, "0007")


def superseding(number, other, status="Accepted"):
    return f"# {number}. A\n\nStatus: {status}\n\nSupersedes: ADR-{other}\n\n## Decision\n\nSo.\n"


def test_ending_a_clash_may_not_add_an_error_of_its_own(folder):
    # ADR-1 waits for an ADR-7, and the record that it would find supersedes ADR-1.
    folder.write("docs/adr/0001-a.md", superseding(1, 7)).write(QUEUE, adr(2)).write(CACHE, superseding(2, 1))
    before = folder.contents()
    ran = folder.cli("renumber", CACHE, "7")
    assert (ran.status, "adr/supersession-cycle" in ran.err, folder.contents()) == (2, True, before)


@pytest.mark.parametrize("command", [("renumber", CACHE), ("mv", CACHE, "docs/adr/0003-cache.md")])
def test_an_error_that_the_clash_hid_stops_nothing(folder, command):
    folder.write("docs/adr/0001-a.md", superseding(1, 2)).write(QUEUE, superseding(2, 1)).write(CACHE, adr(2))
    folder.write("docs/adr/0002-cache.ja.md", adr(2))
    assert "adr/supersession-cycle" not in folder.errors()
    assert folder.cli(*command).status == 0
    assert folder.errors() == ["adr/supersession-cycle"]


def test_a_link_to_another_folders_record_of_that_number_stays_sound(repo):
    repo.write(QUEUE, adr(2)).write("shop/adr/0002-till.md", adr(2, "Till"))
    repo.write("a.md", "[ADR-0002](shop/adr/0002-till.md)\n")
    repo.write("b.md", "[ADR-0002][till]\n\n[till]: shop/adr/0002-till.md\n").commit().remove(QUEUE)
    assert [(it.severity, it.path) for it in repo.check(select="ref")] == [("warning", "b.md")]


def test_a_number_in_another_repository_is_not_rewritten(repo):
    text = "billing リポジトリの ADR-0002 を参照。\n"
    ran = repo.write(QUEUE, adr(2)).write("a.md", text).commit().cli("renumber", QUEUE)
    assert (repo.read("a.md"), "a.md:1: ADR-0002 may be another project's" in ran.out) == (text, True)


def test_a_changelog_is_no_index(repo):
    text = f"## 1.0\n\n- [One]({ADR})\n- [Queue]({QUEUE})\n"
    repo.write(QUEUE, adr(2)).write("docs/adr/0003-bus.md", adr(3, "Bus")).write("CHANGELOG.md", text)
    repo.write("list.md", text).commit().cli("check", "--fix")
    assert (repo.read("CHANGELOG.md"), "0003-bus.md" in repo.read("list.md")) == (text, True)


def test_a_baseline_entry_that_follows_its_record_is_not_left_to_the_user(repo):
    repo.write(QUEUE, adr(2) + "\nDate: 2026-02-30\n[x](../gone.md)\n").commit().cli("baseline")
    ran = repo.commit().cli("renumber", "2", "7")
    assert ("0007-queue" in repo.read(BASELINE), "Left for you" in ran.text) == (True, False), ran.text
