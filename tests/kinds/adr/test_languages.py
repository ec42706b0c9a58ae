import tomllib
from pathlib import Path

import pytest

from magi_lint.base import validation
from magi_lint.config.settings import ReaderSettings
from magi_lint.kinds.adr.read.lexicon import LANGUAGE_FOLDER, lexicon_for
from tests.kinds.adr.support import FIRST, SECOND, adr

CODES = ("en", "ja", "fr", "de", "es", "pt", "zh", "ko")
ITALIAN = """
code = "it"
months = ["gennaio", "febbraio", "marzo", "aprile", "maggio", "giugno", "luglio", "agosto", "settembre", "ottobre",
  "novembre", "dicembre"]
labels.status = ["stato"]
statuses.superseded = ["sostituit(o|a)"]
relations.superseded-by = ["sostituit(o|a) … (da|dall')"]
"""


@pytest.mark.parametrize("code", CODES)
def test_a_shipped_language_is_valid_and_reads_what_it_spells(code):
    data = tomllib.loads((LANGUAGE_FOLDER / f"{code}.toml").read_text(encoding="utf-8"))
    assert (data["code"], validation.faults("config-language.schema.json", data)) == (code, ())
    spelt, link = lexicon_for(ReaderSettings()).spelling(code), "[ADR-2](0002-b.md)"
    retired = spelt.superseded_by.format(link=link) + spelt.formerly.format(status=spelt.accepted)
    assert [adr(f"Status: {it}").state for it in (spelt.rejected, spelt.deprecated)] == ["rejected", "deprecated"]
    old = adr(f"{spelt.status}: {retired}\n{spelt.date}: 2024-03-05\n\n## {spelt.sections[1]}\n\nx\n")
    assert (old.state, old.status.language, old.date, old.decision_lines.first) == ("superseded", code, "2024-03-05", 4)
    assert [other.number for other in old.superseded_by] == [2]
    new = adr(f"## {spelt.status}\n\n{spelt.accepted}\n\n{spelt.supersedes.format(link=link)}\n")
    assert (new.state, [other.number for other in new.supersedes]) == ("accepted", [2])
    draft = adr(f"{spelt.status}: {spelt.proposed}\n{spelt.supersedes_label}: {link}\n")
    assert (draft.state, draft.fields[1].name, len(draft.supersedes)) == ("proposed", "supersedes", 1)


def test_a_team_adds_a_language_and_edits_it(folder):
    folder.write(FIRST, "Stato: Sostituita dall'ADR-2\nData: 5 maggio 2024\n").write(SECOND, "Stato: Accettata\n")
    assert folder.facts(FIRST)["status"] is None
    found = folder.configure("adr-languages: docs/it.toml").write("docs/it.toml", ITALIAN).facts(FIRST)
    assert (found["status"], found["date"], found["superseded_by"]) == ("superseded", "2024-05-05", [2])
    assert folder.rules() == ["adr/unknown-status"]
    assert folder.append("docs/it.toml", 'statuses.accepted = ["accettat(o|a)"]\n').rules() == []


def test_any_script_any_sign_and_yaml(folder):
    language = "code: ru\nlabels: {status: [Статус]}\nstatuses: {accepted: [принят(о|а|), 'да?+[', '(ок']}\n"
    folder.configure("adr-languages: [ru.yaml]").write("ru.yaml", language)
    folder.write(FIRST, "СТАТУС: Принято\n").write(SECOND, "Статус: Принятие\n")
    assert [folder.facts(path)["status"] for path in (FIRST, SECOND)] == ["accepted", "other"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (None, ".magi-lint.yaml:2: it.toml cannot be read"),
        ('code = "it"\n[statuses]\nacepted = ["x"]', "it.toml:3: `statuses.acepted` is no known key; did you mean"),
        ('code = "it"\nmonths = ["a"]', "it.toml:2: `months` must be a list of the twelve months"),
        ('code = "it"\nwords.not = ["(a|)"]', 'it.toml:2: `words.not.0` is "(a|)", but a phrase needs a word'),
        ('code = "it"\nspelling.supersedes = "{x}"', "must hold {link}"),
        ('code = "it"\nversion = 2', "it.toml:2: `version` is 2, but must be 1"),
        ("code = ", "it.toml:1: it is not TOML"),
    ],
)
def test_a_bad_language_file_is_a_config_error(healthy, text, said):
    healthy.configure("adr-languages:\n  - it.toml\n")
    ran = (healthy.write("it.toml", text) if text else healthy).cli()
    assert (ran.status, said in ran.err) == (2, True), ran.err


@pytest.mark.parametrize(
    ("claim", "supersedes"),
    [
        ("Questa decisione sostituisce il vecchio ADR-2", [2]),
        ("Sostituisce ADR-2 capitolo 3", []),
        ("Sostituisce ADR-2 soltanto per le code", []),
        ("Sostituisce ADR-2; il resto vale", []),
        ("Non sostituisce ADR-2", []),
        ("Sostituisce ADR-2 (altro deposito)", []),
    ],
)
def test_a_language_file_of_version_1_is_read_whole(folder, claim, supersedes):
    language = Path(__file__).with_name("language-version-1.toml").read_bytes()
    folder.configure("adr-languages: [it.toml]").write("it.toml", language).write(SECOND, "Stato: Sospesa\n")
    found = folder.write(FIRST, f"Stato: Accettata. {claim}\nGiorno: 5 maggio 2024\n").facts(FIRST)
    assert (found["status"], found["date"], found["supersedes"]) == ("accepted", "2024-05-05", supersedes)
