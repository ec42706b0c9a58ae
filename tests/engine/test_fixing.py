import pytest

from tests.support import ADR, LOG, PHASE

PLAN = f"{PHASE}/01-02-PLAN.md"
INDEX = "docs/adr/README.md"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_fix_keeps_every_other_byte(healthy, encoding, line_end):
    right = healthy.read(LOG).replace("\n", line_end).rstrip()
    healthy.write(LOG, right.replace("**[WARNING by gabriel]**", "[WARNING by gabriel]").encode(encoding))
    for _ in range(2):
        assert healthy.cli("--fix", "--strict").status == 0
        assert (healthy.path / LOG).read_bytes() == right.encode(encoding)


def test_cp932_keeps_its_second_code_for_a_character(healthy):
    text = healthy.read(LOG).encode("cp932") + b"\xee\xe0\n"
    healthy.write(LOG, text.replace(b"**[WARNING by gabriel]**", b"[WARNING by gabriel]")).cli("--fix")
    assert (healthy.path / LOG).read_bytes() == text


@pytest.mark.parametrize(
    ("written", "mended"), [("1", "01-01"), ('"01-01-PLAN.md"', '"01-01"'), ("01-01, 1", "01-01, 01-01")]
)
def test_a_dependency_that_gsd_drops(healthy, written, mended):
    healthy.replace(PLAN, '"01-01"', written)
    assert healthy.cli("--fix", "--strict").status == 0
    assert f"depends_on: [{mended}]" in healthy.read(PLAN)


@pytest.mark.parametrize(
    ("index", "added"),
    [
        (
            "| ADR | Title | Status |\n|--|--|--|\n| [0001]({name}) | Proposed layout | {status} |\n",
            "| [0002](0002-sms.md) | Send \\[SMS\\] | Draft |\n",
        ),
        ("* [ADR-1: One database](./{name}) ({status})\n", "* [ADR-2: Send \\[SMS\\]](./0002-sms.md) (Draft)\n"),
    ],
)
def test_a_stale_index(healthy, index, added):
    name = ADR.rpartition("/")[2]
    healthy.write(INDEX, index.format(name=name, status="Proposed")).write(
        "docs/adr/0002-sms.md", "# 2. Send [SMS]\n\nStatus: Draft\n"
    )
    assert healthy.cli("--fix", "--strict").status == 0
    assert healthy.read(INDEX) == index.format(name=name, status="Accepted") + added


def test_diff_writes_nothing_and_git_can_apply_it(repo):
    before = repo.replace(PLAN, '"01-01"', "1").contents()
    ran = repo.cli("--fix", "--diff")
    assert (ran.status, repo.contents()) == (1, before)
    assert (repo.run("git", "apply", feed=ran.out).status, repo.rules()) == (0, [])


def test_no_claim_is_ever_fixed(folder):
    before = folder.copy_example("faulty").contents()
    assert (folder.cli("--fix").status, folder.contents()) == (1, before)


def test_a_diff_says_what_was_not_checked(healthy):
    ran = healthy.remove(".claude/gabriel-metrics.log").cli("--diff", "--metrics-optional")
    assert (ran.status, ran.out) == (0, "")
    assert "Not checked: 1 probe" in ran.err
