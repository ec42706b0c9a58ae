import pytest

from magi_lint.base.errors import Unreadable
from magi_lint.code.enforce.manifests import ecosystem_of, parse_data, read_dependencies

PYPROJECT = """\
[project]
keywords = ["click", "rich"]
dependencies = [  # "not-this"
  "click>=8",
  'Rich[jupyter] ; python_version > "3"',
]
optional-dependencies.dev = ["click"]
[dependency-groups]
test = [{include-group = "dev"}, "pytest @ https://example.invalid/p.zip"]
[tool.poetry.dependencies]
python = "^3.11"
"zope.interface" = {version = "5"}
[tool.poetry.group.docs.dependencies.sphinx]
version = "7"
"""
CARGO = """\
[package]
name = "serde"
[dependencies]
tokio = { version = "1", features = ["serde"] }
serde.workspace = true
cache = { package = "redis" }
[target.'cfg(unix)'.dev-dependencies.nix]
version = "1"
"""
POM = """\
<?xml version="1.0" encoding="ISO-8859-1"?>
<project xmlns="urn:pom"><properties><g>org.pad</g></properties>
<dependencyManagement><dependencies><dependency><artifactId>no</artifactId></dependency></dependencies>
</dependencyManagement><dependencies><!-- 日本語 --><dependency><groupId>${g}</groupId>
  <artifactId>left</artifactId>
  <exclusions><exclusion><artifactId>no</artifactId></exclusion></exclusions>
</dependency></dependencies></project>
"""
GRADLE = """\
buildscript { dependencies { classpath 'no:plugin:1' } }
description = "no:text"
dependencies {
  implementation 'a.b:one:1' // 'no:comment:1'
  api(platform("a.b:two:${v}")) { exclude group: 'no', module: 'x' }
  testImplementation group: 'a.b', name: 'three', version: '1'
  implementation(project("no:sub"), kotlin("test"))
  constraints { implementation "no:constraint:1" }
}
"""
REQUIREMENTS = """\
# no
-r base.txt
Flask[async]>=2  # web
idna==3 \\
    --hash=sha256:00
    # via requests
requests==2
    # via
    #   -r requirements.in
-e git+https://example.invalid/x.git#egg=tool
./local
"""
GO_MOD = (
    "module a\nrequire b.io/c/v2 v2.0.0\nrequire (\n\td.io/e v1.0.0\n\tno.io/f v1.0.0 // indirect\n)\nexclude no v1\n"
)
PACKAGE = '{"x": {"dependencies": {"no": "1"}},\n"devDependencies": {"@a/b": "1",\n"c": "npm:@d/e@2"}}'
CSPROJ = (
    '<Project><ItemGroup>\n<PackageReference\n Include="A.B" /><PackageReference Update="No" /></ItemGroup></Project>'
)
GEMFILE = "source 'x' # gem 'no'\ngem 'rails', '7'\n=begin\ngem 'no'\n=end\ngroup(:test) { gem(\"rspec\") }\n"
CATALOG = '[libraries]\none = "a:b:1"\ntwo = { module = "c:d" }\nthree = { group = "e", name = "f" }\n'


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("web/package.json", PACKAGE, "@a/b=2 @d/e=3"),
        ("pyproject.toml", PYPROJECT, "click=4 Rich=5 click=7 pytest=9 zope.interface=12 sphinx=13"),
        ("requirements-dev.txt", REQUIREMENTS, "Flask=3 requests=7 tool=10"),
        ("Cargo.toml", CARGO, "tokio=4 serde=5 redis=6 nix=7"),
        ("go.mod", GO_MOD, "b.io/c/v2=2 d.io/e=4"),
        ("pom.xml", POM, "org.pad:left=5"),
        ("app/build.gradle.kts", GRADLE, "a.b:one=4 a.b:two=5 a.b:three=6 org.jetbrains.kotlin:kotlin-test=7"),
        ("gradle/libs.versions.toml", CATALOG, "a:b=2 c:d=3 e:f=4"),
        ("Gemfile", GEMFILE, "rails=2 rspec=6"),
        (
            "build.gradle.kts",
            'dependencies {\napi("a", "b", "1")\napi("c:d:1", "e:f:1")\nlistOf("g", "h")}',
            "a:b=2 c:d=3 e:f=3",
        ),
        ("App.csproj", CSPROJ, "A.B=3"),
        ("Old.csproj", '<Project><ItemGroup>\n<Reference Include="A.B, Version=1.0" /></ItemGroup></Project>', "A.B=2"),
    ],
    ids=lambda value: value[:20],
)
def test_each_direct_dependency_with_its_line(path, text, found, end):
    assert [f"{one.name}={one.span.line}" for one in read_dependencies(path, text.replace("\n", end))] == found.split()


def test_the_name_is_underlined():
    (found,) = read_dependencies("pyproject.toml", '[project]\ndependencies = ["Python_Dateutil>=2"]')
    assert found.span == (2, 17, 32)


@pytest.mark.parametrize(
    ("path", "text", "same", "other"),
    [
        ("requirements.txt", "Python_Dateutil", "python-dateutil python.dateutil python-*", "dateutil"),
        ("package.json", '{"dependencies": {"a": "npm:left-pad@1"}}', "left-pad a", "left_pad Left-Pad"),
        ("Cargo.toml", "dependencies.serde_json = '1'", "serde-json", "serde"),
        ("go.mod", "require a.io/b/v2 v2.0.0", "a.io/b a.io/b/v2", "a.io a.io/b/v3 a.io/B"),
        ("pom.xml", POM, "org.pad:left left org.pad:*", "org.pad org.x:left"),
        ("A.csproj", CSPROJ, "a.b", "A A-B"),
    ],
    ids=range(6),
)
def test_names_compare_as_their_ecosystem_does(path, text, same, other):
    (found,) = read_dependencies(path, text)
    assert list(filter(found.is_named, f"{same} {other}".split())) == same.split()


@pytest.mark.parametrize(
    ("path", "text", "line", "said"),
    [
        ("package.json", '{\n"a": }', 2, "not JSON"),
        ("package.json", "[]", 1, "no JSON object"),
        ("package.json", "[" * 100_000, 1, "too deep"),
        ("Cargo.toml", "a = 1\nb = \n", 2, "not TOML"),
        ("pyproject.toml", "\n" + "a." * 100_000 + "a = 1", 2, "limit"),
        ("pom.xml", "<a>\n</b>", 2, "not XML"),
        ("go.mod", "\nrequire (\n", 2, "never closed"),
        ("requirements.txt", "a\nnot a package", 2, "no requirement"),
        ("Gemfile", "\n<<<<<<< HEAD\n", 2, "merge conflict"),
    ],
    ids=range(9),
)
def test_a_manifest_that_cannot_be_parsed(path, text, line, said):
    with pytest.raises(Unreadable) as raised:
        read_dependencies(path, text)
    assert (raised.value.line, said in raised.value.cause) == (line, True)


def test_which_files_are_manifests():
    paths = ("requirements/base.txt", "dev-requirements.txt", "a/go.mod", "package-lock.json", "requirements.md")
    assert list(map(ecosystem_of, paths)) == ["python", "python", "go", None, None]


def test_json_may_have_comments_and_trailing_commas():
    assert parse_data("tsconfig.json", '{"a": ["//", "/*,]",], /* x */ } // y') == {"a": ["//", "/*,]"]}
