"""The enforce/ rules, with real git."""

import json
import sys

import jsonschema
import pytest

import magi_lint
from magi_lint.base.validation import schema
from magi_lint.code.enforce.examining import Examiner
from magi_lint.commands.projects import lint, open_project
from magi_lint.engine.options import Options
from tests.code.records import ONE, TWO, adr, gaps, underlined

BESIDE = ONE.replace(".md", ".enforce.yaml")
#: The line of the first check in `with_checks`.
CHECK_LINE = 13
PRINT = "{forbid-code: print($$$), example: print(1)}"
GET = "{forbid-code: api.get($$$), example: api.get(1)}"
UNWRAP = "{forbid-code: $A.unwrap(), example: a.unwrap()}"
NO_REDIS = "{forbid-import: redis, in: 'src/**', except: 'src/old/**', instead: Use the queue.}"


def with_checks(*checks, status="Accepted", key="enforce", front=""):
    listed = "".join(f"  - {check}\n" for check in checks)
    return f"{adr(1, status=status, front=front)}\n```yaml\n{key}:\n{listed}```\n"


def found(folder, *paths, **options):
    return folder.check(*paths, select="enforce", **options)


def places(folder, **options):
    return [(it.rule.removeprefix("enforce/"), it.path, it.line) for it in found(folder, **options)]


def project(folder, check, files, **options):
    for path, content in files.items():
        folder.write(path, content)
    return folder.write(ONE, with_checks(check, **options))


@pytest.fixture
def guarded(folder):
    """A sound project that forbids redis, committed."""
    return project(folder, NO_REDIS, {"src/a.py": "import os\n", "src/old/b.py": "import redis\n"}).init().commit()


def test_a_violation_stands_at_its_line_and_names_the_decision(guarded):
    assert found(guarded) == []
    (finding,) = found(guarded.write("src/c.py", "# import redis\nimport os, redis.asyncio\n"))
    assert (finding.rule, finding.severity, finding.line, finding.new) == ("enforce/violated", "error", 2, True)
    assert finding.message == "this imports `redis.asyncio`, but 0001-store forbids importing `redis`"
    assert (underlined(finding), finding.help) == ("redis.asyncio", "Use the queue.")
    assert [(it.path, it.line) for it in finding.related] == [(ONE, CHECK_LINE)]


@pytest.mark.parametrize(
    ("check", "path", "text", "lines"),
    [
        ("forbid-import: 'node:fs'", "a.ts", 'import "fs";\n', [1]),
        ("forbid-import: redis", "a.ts", 'const end = "\0";\nimport "redis";\n', [2]),
        ("{forbid-code: 'log($$$A);', example: 'log(1);'}", "a.js", "log(1);\nxs.map((x) => log(x))\n", [1, 2]),
        ("forbid-import: redis", "a.py", "def f(:\nimport redis\n", [2]),
        ("forbid-import: redis", "a.py", "x = 1\r\nimport redis  # 予約\r\n".encode("utf-16"), [2]),
        ("forbid-import: redis", "bin/deploy", "#!/usr/bin/env python3\nimport redis", [2]),
        ("forbid-import: redis", "a.py", 'x = "# magi-lint: ignore enforce -- why"\nimport redis', [2]),
        ("forbid-import: left-pad", "a.rs", "use left_pad::pad;", [1]),
        ("forbid-import: shop.db", "shop/ui/a.py", "import os\nfrom ..db import rows\n", [2]),
        ("{forbid-code: 'eval($A)', example: eval(x)}", "a.js", "// eval(a)\n'eval(b)'\nf(eval(\nc))", [3]),
        (
            "{forbid-code: 'fmt.Println($$$)', example: fmt.Println(1)}",
            "a.go",
            "func f() {\n\tfmt.Println(1, 2)\n}",
            [2],
        ),
        ("{forbid-code: 'gets($A)', example: gets(b)}", "a.c", "int f() {\n  return !gets(line);\n}", [2]),
        ("{forbid-code: [DateTime.Now, Thread.Sleep($A)], example: DateTime.Now}", "A.cs", "Thread.Sleep(1);", [1]),
        (UNWRAP, "a.rs", "fn f( {\n}\nfn g() { h().unwrap(); }", [3]),
        (UNWRAP, "a.rs", 'fn f() {\né!("{}", g![a.unwrap(); 2]);\n}', [2]),
        ("{forbid-code: dbg!($$$), example: a!(dbg!(1))}", "a.rs", 'fn f() {\na!(dbg!(1));\na!("dbg!(1)");\n}', [2]),
        (UNWRAP, "a.rs", "macro_rules! m {\n($e:tt,\n) => {\n$e.unwrap()};\n() => (g!(é.unwrap()))}", [4, 5]),
        (UNWRAP, "a.rs", 'macro_rules! m {\n(a.unwrap()) => {"a.unwrap()"};\n($($e:tt)*) => {$($e.unwrap();)*}}', [3]),
        (GET, "a.ts", "api.get<A>(1)\napi?.get(1)\napi!.get?.<A,\nB>(1)\napi.gets<A>(1)\n'api?.get()'", [1, 2, 3]),
        (GET, "a.kt", "\n\nfun f() {\napi?.get<A>(1)\napi!!.get(1)\n}", [4, 5]),
        (GET, "a.cs", "class A { void F() {\napi?.get<A>(1);\n} }", [2]),
        (GET, "a.rs", "fn f() {\napi.get::<A>(1);\napi?.get(1);\nm!(api.get::<B>());\n}", [2, 4]),
        (GET, "a.rb", "api.get 1, 2\napi&.get(1)\napi?.get(1)\napi.get\n", [1, 2, 4]),
        (PRINT, "a.rb", "xs.each { |print| print.save }\nputs print 'é', 2\nprint <<~A\n  print 1\nA", [2, 3]),
        ("{forbid-code: '$A.set($B, $$$)', example: a.set(1)}", "a.rb", "u.set :a, 1\nu.set", [1]),
        (GET, "a.kt", "fun f() {\napi.get { a() }\napi.get<A> { }\napi.gets { }\n}", [2, 3]),
        ("{forbid-code: 'assert ($A, $$$)', example: 'assert (a, b)'}", "a.py", "assert (a)\nassert (a, b)", [2]),
        ("forbid-text: old", "a.tsx", "<A\n// don't use old\nb={old}\n/>", [3]),
        ("forbid-text: 'type: ignore'", "a.py", '"""No # type: ignore"""\na = 1  # noqa # type: ignore', [2]),
        (
            "forbid-text: '@ts-ignore'",
            "a.ts",
            "// We cut the // @ts-ignore\n/*\n * // @ts-ignore\n*/\n/* @ts-ignore */",
            [5],
        ),
        ("forbid-text: ['pragma: no cover', 'fmt: off']", "a.py", "a = 1  # pragma: no cover\n# fmt: off", [1, 2]),
        ("{forbid-code: new L(), example: new L()}", "A.java", "class A { L a = new L<>();\nL b = new L(); }", [2]),
        (
            "{forbid-code: 'get($$$, verify=False, $$$)', example: get(verify=False)}",
            "a.py",
            "get(u, verify=False)\nget(u, verify=False, a=1)\nget(u, verify=True)",
            [1, 2],
        ),
        ("forbid-text: old", "a.tsx", "<p>Don't</p>;\n// old\nf('a/*')\nold(`${/* old */ 1}`)\n/* old */", [4]),
        ("forbid-text: old", "a.js", "<p>\n// old\n</p>; // é😀 old\n`\n// old`", [2, 5]),
        ("forbid-text: old", "a.ini", "; old\na=b;old=1\nc=d ; old", [2]),
        ("forbid-text: '@ts-(ignore|nocheck)'", "a.ts", "// @ts-ignore\n// never use @ts-ignore", [1]),
        ("forbid-text: '#\\s*type:\\s*ignore'", "a.py", "a = 1  # type: ignore[x]\nb = 2  # type: int", [1]),
        ("forbid-text: [go:generate, old]", "a.go", "package a\n//go:generate x\n//nolint // old", [2]),
        ("forbid-text: [ignore, old]", "a.py", "a = 1  # type: ignore  # old\nold = 2", [2]),
        ("forbid-import: 'app.**.db'", "a.py", "import app.db\nfrom app.a.b.db import c\nimport app.a.dbx", [1, 2]),
        (PRINT, "a.dart", "void f() {\nprint(1);\n}", [2]),
        (PRINT, "a.sol", "contract A { function f() public {\nprint(1);\n} }", [2]),
        (PRINT, "a.tf", "a = 1\nb = print(1)", [2]),
        ("forbid-text: old", "a.svelte", "<script>\n// old\nold()\n</script>\n<!-- old -->", [3]),
        ("forbid-text: old", "a.jsonc", '// old\n{"old": 1}', [2]),
        ("forbid-text: old", "a.csproj", "<!-- old -->\n<old/>", [2]),
        ("forbid-text: old", "a.html.erb", "<%# old %>\n<%= old %>", [2]),
        ("forbid-text: old", "Jenkinsfile", "// old\nold()", [2]),
        ("forbid-text: old", "a.tfvars", "# old\nold = 1", [2]),
        ("forbid-text: old", ".env.example", "# old\nA=old", [2]),
        ("{forbid-text: host, in: '*.go', example: 'pg://host'}", "a.go", 'package a\nvar a = "pg://host"', [2]),
        ("forbid-import: redis", "a.rs", "fn f() {\ntry_join! { redis::open() };\nlog!(my::redis::x);\n}", [2]),
        ("{forbid-code: 'color: red', in: '*.yaml', example: 'color: red'}", "a.yaml", "a: 1\ncolor: red\n", [2]),
        ("forbid-text: 'SELECT \\*'", "a.sql", "-- SELECT *\nSELECT * FROM t;\n/* SELECT * */", [2]),
        ("forbid-text: ' +$'", "a.py", "x = 1  # fine\ny = 2 \n", [2]),
        ("forbid-text: '^master(?!\\s)'", "a.md", "# Title\nmaster\nmaster key\n", [2]),
        ("forbid-text: 'a\\sb'", "a.txt", "a\nb\na b\n", [3]),
        (
            "forbid-text: 予定表",
            "a.py",
            "# coding: cp932\nx = '窓口の担当者が、毎朝確認する予定表'\n".encode("cp932"),
            [2],
        ),
        ("forbid-text: 予定表", "A.java", 'String x = "窓口の担当者が、毎朝確認する予定表";\n'.encode("cp932"), [1]),
        ("forbid-import: redis", "a.py", b"\xef\xbb\xbfimport redis  # caf\xe9\n", [1]),
        ("forbid-text: 予定表", "a.ts", 'let x = "窓口の担当者が、毎朝確認する予定表";\n'.encode("cp932"), [1]),
        ("forbid-text: 404", "a.txt", "404", [1]),
        ("forbid-text: 禁止語", "a.txt", "この文には禁止語が含まれています。\n".encode("cp932"), [1]),
        ("forbid-dependency: moment", "package.json", '{"name": "moment",\n"devDependencies": {"moment": "2"}}', [2]),
        ("forbid-file: '**/*.orig'", "src/a.py.orig", b"\0", [1]),
        ("forbid-file: '**/node_modules/**'", "web/node_modules/a.js", "", [1]),
        ("require-value: {at: a.b, is: true}", "a.json", '{"b": true, // no\n"a": {\n"b": 1}}', [3]),
        ("require-value: {at: tool.x.size, is: 120}", "a.toml", "size = 120\n[tool.x]\nsize = 88\n", [3]),
        ("require-value: {at: on.0, is: '3.10'}", "a.yml", "on: ['3.10']\n---\non: [3.10]\n", [3]),
        ("require-value: {at: a.b.c, is: [1]}", "a.yml", "x: &x\n  b.c: [1]\na:\n  <<: *x\n", []),
    ],
)
def test_each_check_finds_its_lines(folder, check, path, text, lines):
    assert places(project(folder.init(), check, {path: text})) == [("violated", path, line) for line in lines]


@pytest.mark.parametrize(
    ("check", "path", "sound", "faulty"),
    [
        ("{require-text: SPDX, in: '*.c'}", "a.c", "// SPDX\n", "int a;\n"),
        ("require-dependency: Python_Dateutil", "requirements.txt", "python-dateutil>=2\n", "# python-dateutil\n"),
        ("require-value: {at: strict, is: true}", "a.json", '{"strict": true}', "{}"),
        ("tested-by: test_a.py::TestA::test_b[1]", "test_a.py", "class TestA:\n def test_b(): ...", "class TestA: ..."),
        ("tested-by: a.py::TestA::test_b", "a.py", "class TestA:\n def test_b(): ...", "def test_b(): ...  # TestA"),
        ("tested-by: a.test.ts::retries twice", "a.test.ts", "it('retries twice')", "// it('retries twice')"),
        ("require-file: '**/*.lock'", "web/yarn.lock", "", None),
    ],
)
def test_what_is_absent_stands_at_the_check(folder, check, path, sound, faulty):
    assert found(project(folder, check, {path: sound}).init().commit()) == []
    (finding,) = found(folder.remove(path) if faulty is None else folder.write(path, faulty))
    assert (finding.rule, finding.path, finding.line, finding.new) == ("enforce/violated", ONE, CHECK_LINE, True)
    assert path in finding.involves


def test_a_layer_follows_its_alias_when_only_the_alias_changes(folder):
    files = {"web/db/rows.ts": "import './x'", "web/db/x.ts": "", "web/ui/a.ts": "import '@data/rows'"}
    project(folder, "forbid-import: ./web/db", files | {"tsconfig.json": "{}"}).init().commit()
    assert places(folder) == []
    folder.write("tsconfig.json", json.dumps({"compilerOptions": {"paths": {"@data/*": ["./web/db/*"]}}}))
    assert places(folder) == places(folder.commit()) == [("violated", "web/ui/a.ts", 1)]


def test_the_default_scope(folder):
    files = dict.fromkeys(["src/a.txt", "web/a.txt", "vendor/a.txt", "old/a.txt"], "redis")
    project(folder.init(), "forbid-text: redis", files | {TWO: adr(2, "No redis.")}).configure("exclude: [old]")
    assert [path for _, path, _ in places(folder)] == ["src/a.txt", "web/a.txt"]
    folder.write(ONE, with_checks("forbid-text: redis", "require-file: src/a.txt", front="governs: [web]"))
    assert [path for _, path, _ in places(folder)] == ["web/a.txt"]
    folder.write(ONE, with_checks("{forbid-text: redis, in: [vendor, old, docs/adr]}"))
    assert [path for _, path, _ in places(folder)] == [TWO, "old/a.txt", "vendor/a.txt"]


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ("forbid-imports: redis", "did you mean `forbid-import`?"),
        ("{forbid-import: a, forbid-text: b}", "exactly one key"),
        ("{in: src}", "exactly one key"),
        ("redis", "must be an object"),
        ("forbid-import: []", "is an empty list"),
        ("forbid-import:", "must be text or a list"),
        ("forbid-import: redis, celery", "is not one name"),
        ("forbid-code: eval($A)", "`example` is missing"),
        ("{forbid-code: 'print(((', example: print(1)}", "is not code in any language"),
        ("{forbid-code: [eval($A), 'print((('], example: eval(1)}", "`print(((` is not code"),
        ("{forbid-code: eval($A), example: exec(1)}", "does not catch its example"),
        ("{forbid-import: redis, example: import rediscover}", "does not catch its example"),
        ("{forbid-text: 'TODO:', example: todo}", "does not catch its example"),
        ("{require-text: x, example: x}", "does not catch its example"),
        ("{forbid-file: '*.lock', example: web/a.lock}", "does not catch its example"),
        ("{forbid-dependency: moment, example: moment-free}", "does not catch its example"),
        ("forbid-text: '('", "cannot be compiled"),
        ("forbid-text: '((a{999}){999}){999}'", "repeats or nests too much"),
        ("forbid-text: 'a\\nb'", "lines are matched one by one"),
        ("forbid-text: '(?R)a'", "is not supported"),
        ("{forbid-text: '(a|aa)+$', in: slow.txt}", "takes too long to run on slow.txt"),
        ("{forbid-text: a, in: '*a*a*a*a*a*a*a*a*a*b'}", "too intricate"),
        ("require-file: ../secret", "leads out of the repository"),
        ("tested-by: a.py", "must be `path::name`"),
        ("require-value: {at: a}", "is missing"),
        ("{forbid-text: a, allow-empty: maybe}", "true or false"),
        ("forbid-text: *.py", "not valid YAML"),
    ],
)
def test_an_invalid_check_is_a_finding_at_its_line(folder, monkeypatch, check, words):
    monkeypatch.setattr("magi_lint.code.enforce.patterns._SECONDS", 0.1)
    project(folder, check, {"a.py": "x = 1\n", "slow.txt": "a" * 80 + "b"})
    (english,), (japanese,) = (found(folder, lang=lang) for lang in ("en", "ja"))
    assert (english.rule, english.path, english.line) == ("enforce/invalid", ONE, CHECK_LINE)
    assert words in english.message
    assert (japanese.message.isascii(), japanese.fingerprint) == (False, english.fingerprint)


def test_one_invalid_check_does_not_stop_the_next(folder):
    folder.write("a.py", "import redis").write(ONE, with_checks("forbid: a", "forbid-import: redis"))
    assert places(folder) == [("violated", "a.py", 1), ("invalid", ONE, CHECK_LINE)]


@pytest.mark.parametrize("key", ["enforces", "Enforce", "enfroce", "enforcement", "checks", "rules", "検査"])
def test_checks_under_another_key_are_invalid(folder, key):
    assert places(project(folder, "forbid-import: redis", {}, key=key)) == [("invalid", ONE, CHECK_LINE - 1)]


@pytest.mark.parametrize("text", ["enforced: true", "enforcement:\n  mode: strict", "enforce: all\naudit: none"])
def test_a_sample_of_some_other_config_is_no_check(folder, text):
    assert places(folder.write(ONE, f"{adr(1)}\n```yaml\n{text}\n```\n")) == []


@pytest.mark.parametrize(
    "check",
    [
        "forbid-import: redis, in: source",
        "forbid-import: redis, in: '*.pl'",
        "forbid-import: ./db",
        "require-dependency: a",
    ],
)
def test_a_check_with_nothing_to_read(folder, check):
    files = {"a.py": "", "a.pl": ""}
    (finding,) = found(project(folder, f"{{{check}}}", files))
    assert (finding.rule, finding.path, finding.line) == ("enforce/empty-scope", ONE, CHECK_LINE)
    assert places(project(folder, f"{{{check}, allow-empty: true}}", files)) == []


def test_what_could_not_be_read_is_said(folder):
    files = {"a.py": "", "b.php": "", "c.vue": "", "d.md": "", "big.py": "#" * 5_000_001, "package.json": "{\n,"}
    project(folder, "forbid-import: redis\n  - require-dependency: bull", files)
    report = magi_lint.run(folder.path, select="enforce")
    assert [(it.rule, it.path, it.line) for it in report.findings] == [("file/unreadable", "package.json", 2)]
    assert (gaps(report)["unknown-language"], gaps(report)["unread-sources"]) == (2, 1)


def test_without_ast_grep_the_run_says_how_to_install_it(guarded, monkeypatch):
    assert guarded.cli("check").status == 0
    monkeypatch.setitem(sys.modules, "ast_grep_py", None)
    ran = guarded.cli("check")
    assert (ran.status, "magi-lint[code]" in ran.text) == (2, True)
    assert guarded.write(ONE, with_checks("forbid-text: celery")).commit().cli("check").status == 0


@pytest.mark.parametrize(
    ("status", "rules"),
    [("Proposed", ["enforce/would-fail"]), ("Rejected", []), ("Deprecated", []), ("On hold", ["enforce/violated"] * 2)],
)
def test_checks_follow_the_status(folder, status, rules):
    project(folder, NO_REDIS, {"src/a.py": "import redis\nimport redis.a"}, status=status)
    assert [it.rule for it in found(folder)] == rules
    assert ("in 2 places: src/a.py:1, src/a.py:2" in folder.cli("check").out) == (status == "Proposed")


def test_checks_beside_the_record_and_in_a_translation(folder):
    folder.write(ONE, adr(1)).write(BESIDE, "enforce:\n- require-file: a.lock\n")
    assert places(folder) == [("violated", BESIDE, 2)]
    folder.write(ONE.replace(".md", ".ja.md"), with_checks("require-file: a.lock"))
    assert len(places(folder)) == 1
    assert ("invalid", BESIDE, 1) in places(folder.remove(ONE))


def test_waivers_and_the_baseline_let_old_violations_off(guarded):
    guarded.write("src/a.py", "import redis\n").write(
        "src/b.go", '// magi-lint: ignore enforce -- soon\nimport "redis"'
    )
    guarded.commit().cli("baseline")
    assert places(guarded.commit().write("src/a.py", "import os\nimport redis\n")) == []
    assert places(guarded.write("src/a.py", "import redis.a\n\nimport redis\n")) == [("violated", "src/a.py", 1)]


def test_each_view_and_each_edit_is_judged_through_the_cache(guarded):
    assert places(guarded) == []
    guarded.write("src/a.py", "import redis\n").stage().write("src/a.py", "import os\n")
    assert (places(guarded, staged=True), places(guarded)) == ([("violated", "src/a.py", 1)], [])
    guarded.commit().git("mv", "src/old/b.py", "src/b.py")
    assert places(guarded) == places(guarded.commit()) == [("violated", "src/b.py", 1)]
    assert places(guarded.remove("src/b.py")) == []


def test_a_file_is_examined_once(guarded, monkeypatch):
    found(guarded.write("src/b.py", "import json\n").commit())
    examined, examine = [], Examiner.examine
    monkeypatch.setattr(
        Examiner, "examine", lambda self, path, *rest: examined.append(path) or examine(self, path, *rest)
    )
    found(guarded.write("src/a.py", "import sys\n").replace(ONE, "Use the queue", "Use jobs").commit())
    assert examined == ["src/a.py"]


def test_workers_find_what_one_process_does(guarded, monkeypatch):
    monkeypatch.setattr("magi_lint.code.enforce.run._FILES_WORTH_WORKERS", 0)
    monkeypatch.setattr("magi_lint.code.enforce.run._BYTES_IN_A_BATCH", 20)
    for name in "bcd":
        guarded.write(f"src/{name}.py", "import redis\n")
    with open_project(Options(str(guarded.commit().path), workers=2)) as opened:
        assert [it.path for it in lint(opened).report.findings] == ["src/b.py", "src/c.py", "src/d.py"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("forbid-import: redis", "forbid-import: celery", "alters the check"),
        ("except: 'src/old/**'", "except: ['src/old/**', src/b.py]", "alters the check"),
        ("in: 'src/**'", "in: src/a.py", "alters the check"),
        ("instead:", "allow-empty: true, instead:", "alters the check"),
        (NO_REDIS, "require-file: src", "removes the check"),
        ("```yaml\nenforce:", "```yaml\nnotes:\nsample:", "removes the check"),
        ("Accepted", "Deprecated", "out of force"),
        ("Accepted", "Proposed", "out of force"),
        ("forbid-import: redis", "forbid-import: [celery, redis]", None),
        ("in: 'src/**'", "in: ['./src/**', web]", None),
        ("Use the queue.", "Use jobs.", None),
    ],
)
def test_a_change_that_weakens_a_check(guarded, old, new, words):
    report = magi_lint.run(guarded.replace(ONE, old, new).path, select=["enforce", "adr/accepted-edited"])
    assert [(it.rule, words in it.message) for it in report.findings] == [("enforce/weakened", True)] * bool(words)
    assert [it.kind for it in report.loosenings] == ["enforce/weakened"] * bool(words)
    assert found(guarded.commit()) == []


def test_superseding_or_deleting_the_adr_weakens_its_checks(guarded):
    assert places(guarded.write(TWO, adr(2, status="Accepted. Supersedes ADR-0001."))) == [("weakened", ONE, 5)]
    assert places(guarded.write(TWO, adr(2)).remove(ONE)) == [("weakened", ONE, 1)]


def test_moving_a_check_weakens_nothing(guarded):
    assert places(guarded.write(ONE, adr(1)).write(BESIDE, f"enforce:\n- {NO_REDIS}\n")) == []
    assert guarded.commit().cli("renumber", "1", "4").status == 0
    assert places(guarded) == places(guarded.stage(), staged=True) == []
    assert places(guarded.commit().remove("docs/adr/0004-store.enforce.yaml")) == [
        ("weakened", "docs/adr/0004-store.md", 1)
    ]


def test_inherited_checks_bind_this_repository(folder):
    folder.write(f"rules/{ONE}", adr(1)).write(
        f"rules/{BESIDE}", "enforce:\n- require-file: a.lock\n- forbid-text: redis"
    )
    folder.configure("inherit: [rules]").write(".gitignore", "rules\n").write("a.py", "redis").init().commit()
    expected = [("violated", ".magi-lint.yaml", 1), ("violated", "a.py", 1)]
    assert places(folder) == places(folder, staged=True) == expected


def test_a_project_without_checks_loads_nothing_for_them(adrs):
    script = "import sys; from magi_lint.cli import run; run([]); print(*sys.modules)"
    edited = adrs.init().commit().write(ONE, adr(1, "We keep files."))
    loaded = edited.write("a.py", "# ADR-1\n").run(sys.executable, "-c", script).out.split()
    assert {"pygments", "regex", "ast_grep_py", "magi_lint.code.enforce.checks"}.isdisjoint(loaded)
    assert "magi_lint.code.enforce.rules" in loaded


def test_the_schema_is_sound():
    jsonschema.Draft7Validator.check_schema(schema("enforce.schema.json"))


def test_checks_cover_a_nested_project(guarded):
    guarded.write("src/shop/.magi-lint.yaml", "{}").write("src/shop/cart.py", "import redis\n")
    assert places(guarded) == [("violated", "src/shop/cart.py", 1)]


def test_an_idle_glob_and_malformed_test_data_are_counted(folder):
    files = {"package.json": '{"dependencies": {"bull": "4"}}', "tests/bad/package.json": "{bad", "Makefile": ""}
    project(folder, "{require-dependency: bull, in: ['**/*.json', scr]}", files)
    report = magi_lint.run(folder.path, select="enforce")
    assert (report.findings, gaps(report)["idle-globs"], gaps(report)["unread-sources"]) == ([], 1, 1)
    assert places(folder.write("package.json", "{}")) == [("violated", ONE, CHECK_LINE)]


def test_a_config_of_aliases_that_cannot_be_parsed_is_said_on_each_run(folder):
    files = {"db/rows.ts": "", "a.ts": "import '@data/rows'", "tsconfig.json": "{,"}
    project(folder, "forbid-import: ./db", files).init().commit()
    assert places(folder) == places(folder) == [("file/unreadable", "tsconfig.json", 1)]


@pytest.mark.parametrize(
    ("pattern", "text", "lines"),
    [
        (r"debug\(\)$", "debug()  # for now\n# debug()\ndebug() + 1\ndebug(); x = 1\n", [1]),
        (" +$", "a = 1  # a remark\nb = 2 \n", [2]),
        (r"cost\$", "a = 'cost$'\nb = cost  # in $\n", [1]),
    ],
)
def test_a_comment_after_the_code_neither_hides_nor_makes_a_match_at_the_end(folder, pattern, text, lines):
    project(folder, f"forbid-text: '{pattern}'", {"a.py": text})
    assert [finding.line for finding in found(folder)] == lines


@pytest.mark.parametrize(("entry", "shown"), [("shop.db", "shop.db"), ("./shop/db", "shop.db"), ("shop", "shop")])
def test_the_message_names_the_part_of_an_import_that_is_forbidden(folder, entry, shown):
    files = {"shop/__init__.py": "", "shop/db.py": "", "shop/ui.py": "", "main.py": "from shop import ui, db\n"}
    (finding,) = found(project(folder, f"forbid-import: {entry}", files))
    assert finding.message.startswith(f"this imports `{shown}`,")


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("colou?r", "color"),
        ("ab*c", "ac"),
        ("ab{0,2}c", "ac"),
        ("left|right", "right"),
        ("(?i)select", "SELECT"),
        ("see(?i) more", "see MORE"),
        ("a b", "a b"),
        ("予約", "予約を取り消す画面は、窓口の担当者だけが使います。"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932"])
def test_no_match_is_lost_by_looking_at_the_bytes_first(folder, pattern, text, encoding):
    project(folder, f"forbid-text: '{pattern}'", {"a.txt": f"{text}\n".encode(encoding)})
    assert places(folder) == [("violated", "a.txt", 1)]


def test_the_second_byte_of_a_character_is_no_required_text(folder):
    text = "予約の画面を確認する担当者は、窓口のアPDX\n"  # in CP932, ア ends in the byte of `A`
    project(folder, "{require-text: APDX, in: a.txt}", {"a.txt": text.encode("cp932")})
    assert [rule for rule, *_ in places(folder)] == ["violated"]


def test_a_src_folder_is_a_python_root_without_any_marker(folder):
    files = {"py/src/shop/db/rows.py": "", "py/tools/load.py": "from shop.db import rows\n"}
    assert places(project(folder, "forbid-import: ./py/src/shop/db", files)) == [("violated", "py/tools/load.py", 1)]


@pytest.mark.parametrize("new", ["notes.md", "attic/0001-store.md"])
def test_moving_an_adr_out_of_sight_weakens_its_checks(guarded, new):
    guarded.write("attic/keep.txt", "").configure("exclude: [attic]").commit().git("mv", ONE, new)
    assert places(guarded) == [("weakened", new, 1)]
    assert "deletes 0001-store," in found(guarded)[0].message


def test_a_baseline_entry_follows_its_renamed_source_file(guarded):
    assert guarded.write("src/c.py", "import redis\n").commit().cli("baseline").status == 0
    guarded.commit().git("mv", "src/c.py", "src/d.py")
    assert guarded.rules() == guarded.commit().rules() == ["baseline/stale"]
    guarded.git("mv", "src/d.py", "src/e.py")
    assert places(guarded.commit().write("src/f.py", "import redis\n")) == [("violated", "src/f.py", 1)]
    guarded.remove("src/f.py")
    ran = guarded.cli("--fix")
    assert (ran.status, guarded.commit().rules()) == (0, []), ran.text


@pytest.mark.parametrize("check", ["require-text: Copyright me", "require-value: {at: a, is: 1}"])
def test_a_baseline_entry_follows_a_renamed_file_that_lacks_something(folder, check):
    project(folder, f"{{{check}, in: 'src/*'}}", {"src/a b.json": "{}"}).init().commit().cli("baseline")
    folder.commit().git("mv", "src/a b.json", "src/c.json")
    assert folder.rules() == folder.commit().rules() == ["baseline/stale"]
    assert folder.cli("--fix").status == 0
    assert folder.rules() == []
    assert folder.write("src/d.json", "{}").rules() == ["enforce/violated"]


def test_a_remark_that_starts_with_via_hides_no_dependency(folder):
    project(folder, "forbid-dependency: redis", {"requirements.txt": "redis==5.0  # via the ops team\n"})
    assert places(folder) == [("violated", "requirements.txt", 1)]


@pytest.mark.parametrize(("pattern", "text"), [("debugger;$|xyzzy", "debugger; // later"), ("stop(?!$)", "stop;")])
def test_an_end_anchor_may_stand_anywhere_in_a_pattern(folder, pattern, text):
    assert places(project(folder, f"forbid-text: '{pattern}'", {"a.js": text + "\n"})) == [("violated", "a.js", 1)]


@pytest.mark.parametrize(
    ("path", "defined", "used"),
    [
        ("a.py", "class A:\n    async def keeps(self): ...", "from b import keeps\nx = keeps\nkeeps(a.keeps, 'keeps')"),
        ("a.go", "package a\nfunc (s *S) keeps() {}", "package a\nfunc f() { keeps(); s.keeps() }"),
        ("A.java", "class A { @ArchTest Rule keeps = f(); }", "class A { void f() { keeps(); g(this::keeps); } }"),
        ("A.cs", "class A { [Fact] async Task keeps() {} }", "class A { void F() { keeps(); } }"),
        ("a.kt", "class A {\n@Test fun `keeps`() {}\n}", "fun f() { keeps() }"),
        ("a.rs", "proptest! { fn keeps(x in 0..1) {} }", "use a::keeps; fn f() { keeps() }"),
        ("a.rb", "it 'keeps' do\nend", "def f\n  keeps\nend # keeps"),
        ("a.ts", "it(`keeps`, () => {})", "import { keeps } from 'a'; keeps(); const b = keeps"),
        ("a.bats", "@test keeps {\n}", "@test other {\n}"),
    ],
)
def test_a_test_must_be_defined_and_not_only_used(folder, path, defined, used):
    assert places(project(folder, f"tested-by: {path}::keeps", {path: defined})) == []
    assert places(folder.write(path, used)) == [("violated", ONE, CHECK_LINE)]


def test_a_glob_starts_at_the_root_or_else_at_a_package(folder):
    record = f"shop/{ONE}"
    folder.write(record, with_checks("{forbid-text: redis, in: src/**}")).write("shop/src/a.txt", "redis")
    assert places(folder.write("shop/docs/src/site.txt", "")) == [("violated", "shop/src/a.txt", 1)]
    assert places(folder.write("src/b.txt", "redis")) == [("violated", "src/b.txt", 1)]
    assert places(folder.replace(record, "in: src", "in: /src")) == [("violated", "src/b.txt", 1)]
    assert places(folder.remove("src/b.txt")) == [("empty-scope", record, CHECK_LINE)]


@pytest.mark.parametrize(
    ("check", "old", "new"),
    [
        ("{forbid-text: redis, except: src/old/**}", "src/old", "src/attic"),
        ("{forbid-text: celery, in: 'src/old/*.py'}", "src/old", "lib"),
        ("forbid-import: ./src/old", "src/old", "lib"),
        ("tested-by: src/a.py::test_a", "src/a.py", "src/c.py"),
    ],
)
def test_a_check_that_follows_a_renamed_path_is_not_weakened(folder, check, old, new):
    project(folder, check, {"src/a.py": "def test_a(): ...", "src/old/b.py": "import redis\n"}).init().commit()
    folder.git("mv", old, new)
    assert places(folder.replace(ONE, old, new)) == []


def test_an_exception_may_not_follow_its_files_into_a_wider_folder(guarded):
    guarded.write("src/new/c.py", "").commit().git("mv", "src/old/b.py", "src/new/b.py")
    assert places(guarded.replace(ONE, "src/old", "src/new")) == [("weakened", ONE, CHECK_LINE)]


def test_mv_of_a_record_that_a_check_names_weakens_nothing(folder):
    project(folder, f"require-file: {TWO}", {TWO: adr(2)}).init().commit()
    assert folder.cli("mv", TWO, "docs/adr/0002-other.md").status == 0
    assert places(folder) == []


def test_checks_in_or_beside_a_one_file_log_are_not_silently_dead(folder):
    log = "# Decisions\n\n## ADR-1: Queue\n\nStatus: Accepted\n\n```yaml\nenforce:\n  - forbid-text: redis\n```\n"
    folder.write("DECISIONS.md", f"{log}\n## ADR-2: Store\n\nStatus: Accepted\n")
    assert places(folder) == [("invalid", "DECISIONS.md", 9)]
    assert places(folder.replace("DECISIONS.md", "Accepted\n\n```", "Rejected\n\n```")) == []
    assert places(folder.write("DECISIONS.enforce.yaml", "")) == [("invalid", "DECISIONS.enforce.yaml", 1)]


def test_a_waiver_after_the_end_of_a_template_string(folder):
    text = "const a = `\n`; require('redis'); // magi-lint: ignore enforce -- until `queue` is ready\n"
    assert places(project(folder, "forbid-import: redis", {"a.js": text})) == []


@pytest.mark.parametrize(
    ("test", "inside", "outside"),
    [
        ("a.py::A::keeps", "class A:\n @x\n def keeps(): ...", "class A: ...\nclass B(A):\n def keeps(): ..."),
        ("a.py::A::keeps", "class C:\n def keeps(): ...\nclass B(C): ...\nclass A(B): ...", "A()\ndef keeps(): ..."),
        ("a.py::A.keeps", "class A:\n def keeps(): ...", "class A: ...\ndef keeps(): ..."),
        ("A.java::shop.A#keeps", "class A { void keeps() {} }", "class A {} class B { void keeps() {} }"),
        ("A.java::A$B#keeps", "class A { class B { void keeps() {} } }", "class A { class B {} void keeps() {} }"),
        ("A.cs::Shop::A::keeps", "namespace Shop;\nclass A { void keeps() {} }", "namespace Shop;\nclass A {}"),
        ("a.kt::A::keeps", "class A {\nfun keeps() {}\n}", "class A\nclass B : A() {\nfun keeps() {}\n}"),
        ("a.rs::tests::keeps", "mod tests { fn keeps() {} }", "mod tests {} fn keeps() {}"),
        ("a.go::S::keeps", "package a\nfunc (s *S) keeps() {}", "package a\ntype S int\nfunc keeps() {}"),
        ("a.go::TestA/no_rows", 'package a\nfunc TestA() { t.Run("no rows") }', "package a\nfunc TestA() {}"),
        ("a.go::TestA/none", 'package a\nvar cases = f("none")\nfunc TestA() { run(cases) }', "package a"),
        ("a.rb::ATest", "class ATest < Test\nend", "ATest.new"),
        ("a.rb::A::keeps", "describe A do\n it 'keeps'\nend", "describe A do\nend\nit 'keeps'"),
        ("a.ts::Queue > keeps", "describe('Queue', () => { it('keeps') })", "describe('Queue'); it('keeps')"),
        ("a.ts::retries twice", "it('retries twice')", "it('never retries twice'); it('retries twice more')"),
        ("a.kt::keeps it", "fun `keeps it`() {}", "fun `keeps it warm`() {}"),
        ("a.ts::logs in", "test('logs in @smoke')", "test('logs in twice')"),
        ("a.ts::reads a[0]", "it('reads a[0]')", "it('reads a list')"),
        ("a.ts::won't drop", "it('won\\'t drop')", "it('drops')"),
    ],
)
def test_a_test_is_named_as_its_runner_names_it_and_must_be_in_its_class(folder, test, inside, outside):
    path = test.partition("::")[0]
    assert places(project(folder, f'tested-by: "{test}"', {path: inside})) == []
    assert places(folder.write(path, outside)) == [("violated", ONE, CHECK_LINE)]


@pytest.mark.parametrize(
    "check",
    [
        *(f"forbid-import: {name}" for name in ("../db", "/src/db", ".db", "a、b", "a|b", "'`a`'")),
        'forbid-text: "\\bredis"',
        *(f"forbid-dependency: {name}" for name in ("redis>=4", "redis[hiredis]", "redis@4", "log4j:log4j:1.2")),
    ],
)
def test_a_name_that_nothing_can_have_is_invalid(folder, check):
    assert places(project(folder, check, {"a.py": "", "package.json": "{}"})) == [("invalid", ONE, CHECK_LINE)]


@pytest.mark.parametrize("path", ["Rakefile", "config.ru"])
def test_ruby_without_its_suffix(folder, path):
    assert places(project(folder, "forbid-import: redis", {path: "require 'redis'"})) == [("violated", path, 1)]


@pytest.mark.parametrize(
    ("check", "better"),
    [
        ("forbid-file: '*.pem'", "**/*.pem"),
        ("{forbid-text: key, in: '*.pem'}", "**/*.pem"),
        ("{forbid-text: key, in: src/**}", "/shop/src/**"),
        ("{forbid-text: key, except: keys/**}", "/shop/keys/**"),
        ("forbid-file: keys/**", "/shop/keys/**"),
        ("forbid-import: shop/src", "./shop/src"),
        ("forbid-file: '/*.pem'", None),
        ("{forbid-text: key, in: /src/**}", None),
        ("{forbid-text: key, in: [src/**, shop/src/**]}", None),
        ("{forbid-text: key, in: keys/**}", None),
    ],
)
def test_a_check_that_may_mean_other_files_runs_as_written_and_says_so(folder, check, better):
    for path in ("src/a.py", "shop/src/a.py", "shop/keys/a.pem", *["b.pem"] * ("in:" in check)):
        folder.write(path, "")
    report = magi_lint.run(folder.write(f"shop/{ONE}", with_checks(check)).path, select="enforce")
    said = [it.message for it in report.summary.not_checked if it.reason == "other-readings"]
    assert (report.findings, [f"`{better}`" in it for it in said]) == ([], [True] * bool(better))


@pytest.mark.parametrize(
    "block",
    [
        '```json\n{\n    "enforce": [{"forbid-import": "redis"}]\n}\n```',
        "```text\nenforce:\n  - forbid-import: redis\n```",
        "```{code-block} yaml\nenforce:\n  - forbid-import: redis\n```",
        "!!! note\n\n    ```yaml\n    enforce:\n      - forbid-import: redis\n    ```",
        "<details>\n```yaml\nenforce:\n  - forbid-import: redis\n```\n</details>",
        "enforce:\n  - forbid-import: redis\n\n- A remark.",
    ],
)
def test_checks_run_however_their_block_is_marked(folder, block):
    assert places(folder.write(ONE, f"{adr(1)}\n{block}\n").write("a.py", "import redis")) == [("violated", "a.py", 1)]


@pytest.mark.parametrize(
    "block", ["yaml\n- forbid-import: redis", "\nforbid-file: a\nin: b", 'toml\n[[enforce]]\nforbid-import = "redis"']
)
def test_checks_without_their_key_are_invalid(folder, block):
    assert places(folder.write(ONE, f"{adr(1)}\n```{block}\n```\n")) == [("invalid", ONE, CHECK_LINE - 1)]


@pytest.mark.parametrize(
    "block",
    [
        '```json\n{"enforce": true}\n```',
        "```yaml\ntested-by: QA\n```",
        "```yaml\nreviews:\n  - tested-by: QA\n```",
        "```yaml\npolicies:\n  - require-labels: team\n```",
        "We must\nenforce:\n- tabs",
        "<!--\nenforce:\n  - forbid-import: redis\n-->",
        "````markdown\n```yaml\nenforce:\n  - forbid-import: redis\n```\n````",
    ],
)
def test_what_only_resembles_checks_is_passed_over(folder, block):
    assert places(folder.write(ONE, f"{adr(1)}\n{block}\n").write("a.py", "import redis")) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "a.csproj",
            '<ItemGroup><!-- magi-lint: ignore enforce — May -->\n<PackageReference Include="redis"/></ItemGroup>',
        ),
        ("go.mod", "module a\nrequire redis v1 // magi-lint: ignore enforce -- until March"),
        ("go.mod", "module a\nrequire (\n\t// magi-lint: ignore enforce -- until March\n\tredis v1\n)"),
    ],
)
def test_a_waiver_in_a_manifest(folder, path, text):
    assert places(project(folder, "forbid-dependency: redis", {path: text})) == []


def test_an_unchanged_file_of_checks_is_not_read_again(folder, monkeypatch):
    folder.write(ONE, adr(1)).write(BESIDE, "enforce:\n  - require-file: a.py\n").init().commit()
    first = folder.cli("check")
    monkeypatch.setattr("chardet.detect", None)
    assert (folder.cli("check").out, "enforce/violated" in first.out) == (first.out, True)
    monkeypatch.undo()
    assert folder.write(BESIDE, f"enforce:\n  - require-file: {ONE}\n").cli("check").status == 0


def test_a_waiver_covers_the_whole_of_a_wrapped_statement(folder):
    waiver = "magi-lint: ignore enforce/violated — until May"
    dependency = "<dependency>\n<groupId>a</groupId>\n<artifactId>redis</artifactId>\n</dependency>\n"
    files = {
        "a.ts": f"// {waiver}\nimport {{\n  a,\n}} from 'redis'\nimport 'redis'\n",
        "pom.xml": f"<project><dependencies>\n<!-- {waiver} -->\n{dependency * 2}</dependencies></project>",
    }
    project(folder, "forbid-import: redis\n  - forbid-dependency: redis", files)
    assert places(folder) == [("violated", "a.ts", 5), ("violated", "pom.xml", 9)]


def test_an_example_that_is_a_comment_in_every_file_in_scope_is_missed(folder):
    project(folder, "{forbid-text: TODO, in: src/**, example: // TODO}", {"src/a.ts": ""})
    assert places(folder) == [("invalid", ONE, CHECK_LINE)]
    assert places(folder.write("src/notes.txt", "")) == []


def test_a_waiver_does_not_reach_a_wrapped_statement_past_a_blank_line(folder):
    text = "// magi-lint: ignore enforce/violated -- until May\n\nimport {\n  a,\n} from 'redis'\n"
    assert places(project(folder, "forbid-import: redis", {"a.ts": text})) == [("violated", "a.ts", 5)]


@pytest.mark.parametrize(("path", "comment"), [("a.astro", "// {}"), ("a.cshtml", "@* {} *@"), ("a.pbxproj", "// {}")])
def test_a_waiver_counts_in_any_comment_of_a_language_that_has_no_lexer(folder, path, comment):
    text = comment.format("magi-lint: ignore enforce/violated -- until May") + "\nold\nold\n"
    assert places(project(folder, "forbid-text: old", {path: text})) == [("violated", path, 3)]


def test_a_call_is_quoted_as_it_is_written(folder):
    (finding,) = found(project(folder, GET, {"a.ts": "f(api?.get<A>(\n  1))"}))
    assert finding.message.startswith("`api?.get<A>( 1)` is code")


MODULES = {
    "src/a/internal/x.ts": 'import "./y"\nimport "../../b/internal/z"\n',
    "src/a/internal/y.ts": "",
    "src/a/index.ts": 'import "./internal/y"\n',
    "src/b/internal/z.ts": "",
}


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("./src/*", [("src/a/internal/x.ts", 2)]),
        ("./src/*/internal", [("src/a/index.ts", 1), ("src/a/internal/x.ts", 2)]),
        ("./**/internal", [("src/a/index.ts", 1), ("src/a/internal/x.ts", 2)]),
        ("./src/a/internal/*.ts", [("src/a/index.ts", 1)]),
        ("./src/a/internal/*", [("src/a/index.ts", 1)]),
    ],
)
def test_each_folder_that_a_wildcard_names_may_import_itself(folder, entry, expected):
    assert places(project(folder, f"forbid-import: {entry}", MODULES)) == [("violated", *it) for it in expected]


def test_a_wildcard_entry_must_name_something(folder):
    assert places(project(folder, "forbid-import: ./src/*/gone", MODULES)) == [("empty-scope", ONE, CHECK_LINE)]


def test_a_folder_does_not_own_the_frameworks_namespace(folder):
    files = {
        "Infra/Setup.cs": "namespace Microsoft.Extensions.Hosting;\nstatic class Setup {}",
        "Infra/Db.cs": "namespace Shop.Infra;\nclass Db {}",
        "App/A.cs": "using Microsoft.Extensions.Hosting;\nusing Shop.Infra;\n",
    }
    assert places(project(folder, "forbid-import: ./Infra", files)) == [("violated", "App/A.cs", 2)]


@pytest.mark.parametrize("path", ["docs/system-requirements.txt", "requirements/README.txt"])
def test_prose_with_a_name_like_a_manifests_is_no_error(folder, path):
    project(folder, "require-dependency: click", {path: "It must run on Linux.", "requirements.txt": "rich"})
    assert places(folder) == [("violated", ONE, CHECK_LINE)]
    assert f"could not be read: {path}" in folder.cli().out


def test_a_rust_module_is_one_part_with_its_folder(folder):
    files = {
        "src/lib.rs": "mod parts;",
        "src/parts/cart.rs": "mod item;\nuse self::item::Item;\nuse crate::parts::user::User;",
        "src/parts/cart/item.rs": "use super::Cart;",
        "src/parts/user.rs": "pub struct User;",
    }
    assert places(project(folder, "forbid-import: ./src/parts/*", files)) == [("violated", "src/parts/cart.rs", 3)]
