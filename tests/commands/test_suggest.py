import pytest

ADR = "adr/0001-queries.md"
TEXT = "# Queries\n\nStatus: Accepted\n\n## Decision\n\nWe use `knex`.\n"


@pytest.fixture
def shop(folder):
    return folder.write("package.json", '{"dependencies": {"knex": "1"}}')


def test_a_check_that_could_not_be_written_is_reported_beside_the_json(shop):
    ran = shop.write(ADR, f"{TEXT}\n```\nopen").cli("suggest", "--write", "--format", "json")
    assert (ran.json["written"], "add them by hand" in ran.err) == ([], True)


def test_a_file_of_checks_that_is_no_text_is_left_alone(shop):
    (shop.write(ADR, TEXT).path / "adr/0001-queries.enforce.yaml").write_bytes(b"\0\1\2" * 20)
    ran = shop.cli("suggest", "--write")
    assert (ran.status, "add them by hand" in ran.out) == (0, True)
