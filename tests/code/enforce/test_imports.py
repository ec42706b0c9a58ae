import sys

import pytest

from magi_lint.base.errors import UsageError
from magi_lint.code.enforce.imports import covers, read_imports
from magi_lint.code.enforce.local_imports import LocalImports
from magi_lint.code.enforce.syntax import language_of, parse


def imports(path, text):
    return read_imports(parse(text, language_of(path)), language_of(path))


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        ("a.py", "import os, a.b as c\nfrom __future__ import x", "os a.b __future__ __future__.x"),
        ("a.py", "from . import (a as b,  # why\n c)\nfrom ..d import *", ". .a .c ..d ..d.*"),
        ("a.pyi", "def f():\n    if x: import a . b", "a.b"),
        (
            "a.py",
            "importlib.import_module('a.b'); __import__('c'); import_module(f'd{e}'); import_module('.f')",
            "a.b c",
        ),
        ("a.py", "# import a\nx = 'import b'\n'''\nimport c\n'''", ""),
        ("a.ts", "import type {A} from 'a'; import b = require('b'); import 'c'; export * as d from 'd'", "a b c d"),
        ("a.mts", "await import(`a`); import(`b/${c}`); type T = import('d').T; export default 'e'", "a d"),
        ("a.tsx", "import A from 'a'; export const b = <p>import c from 'c'</p>", "a"),
        ("a.cjs", "require(/* x */ 'a'); my.require('b'); require(c); // require('d')", "a"),
        ("a.go", 'package a\nimport `b`\nimport (\n\t_ "c/d" // "e"\n\t. "f"\n)', "b c/d f"),
        ("A.java", "import a.B; import static c.D.e; import f.*;", "a.B c.D.e f f.*"),
        ("a.kt", "import a.`in`.B as C // why\nimport d.*\n", "a.in.B d d.*"),
        ("a.rs", "pub use ::a::{self, b::{c as d, *}}; extern crate e as f;", "a a::b::c a::b::* e"),
        ("a.rs", "use {a::b, c}; use d::*;", "a::b c d::*"),
        ("a.rs", "#[a::main] fn f(x: b::T) { c::d::<u8>(); c::d(); Vec::new(); }", "a::main b::T c::d"),
        ("a.rs", "use std::fs; use a; mod b; fn f() { fs::read(); a::x(); b::y() }", "std::fs a a::x self::b::y"),
        ("a.rs", '#[derive(a::B)] struct S; fn f() { g!(h![crate::c::d(1) as e], "f::g"); }', "a::B crate::c::d"),
        ("a.rs", "mod t { use super::a; use super::super::b; }", "self::a super::b"),
        ("A.cs", "global using static A.B; using C = D.E<int>; namespace N { using global::F; }", "A.B D.E F"),
        ("A.cs", "class A { void F() { using var b = C.D(); using (E.F()) {} } }", ""),
        ("a.rb", "require('a'); require_relative 'b'; autoload :C, 'c'; x.require 'd'; require \"e#{f}\"", "a ./b c"),
    ],
)
def test_the_usual_forms(path, text, names):
    assert [name for found in imports(path, text) for name in found.full_names] == names.split()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_places_count_characters(end):
    (found,) = imports("a.py", f"x = 1{end}'日本😀\0'; import redis{end}")
    assert found.span == (2, 15, 20)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "x = (\nimport redis\n"),
        ("a.py", "def f(:\n    from redis import (\n        a,\n    )\n'''\nimport other\n'''\n"),
        ("a.ts", "function (( {\nimport a from 'redis'\n/*\nimport b from 'other'\n*/"),
        ("a.js", "class {{ (\nconst a = require('redis')\n"),
        ("a.go", 'package a; func (( {\nimport "redis"\n'),
        ("A.java", "class (( {\nimport redis;\n"),
        ("a.kt", "fun (( {\nimport redis\n"),
        ("a.rs", "fn (( {\nuse redis;\n"),
        ("A.cs", "class (( {\nusing redis;\n"),
        ("a.rb", "def (( {\nrequire 'redis'\n"),
    ],
)
def test_a_syntax_error_hides_no_import(path, text):
    assert [(found.module, found.span.line) for found in imports(path, text)] == [("redis", 2)]


@pytest.mark.parametrize(
    ("path", "text", "covered", "other"),
    [
        ("a.py", "from redis.asyncio import x", "redis redis.asyncio.x redis.* *.asyncio", "red redis.x asyncio"),
        ("a.py", "from .redis import x", "", "redis *"),
        ("a.js", "import 'socket.io/lib'", "socket.io socket.io/ socket.* socket.io/*", "socket socket.io/lib/a"),
        ("a.js", "import '@aws/client-s3'", "@aws @aws/* @aws/client-*", "client-s3 node:*"),
        ("a.js", "import 'node:fs/promises'", "fs node:fs node:*", "node"),
        ("a.js", "import 'fs'", "fs node:fs", "f?"),
        ("a.ts", "import 'npm:redis@4/lib'", "redis redis/lib", "npm"),
        ("a.go", 'package a\nimport "gopkg.in/yaml.v3"', "gopkg.in/yaml gopkg.in/yaml.v3", "gopkg gopkg.in/yaml.v2"),
        ("a.rs", "use serde_json::{de, ser};", "serde-json serde_json::ser", "serde serde_json::x"),
    ],
)
def test_what_an_entry_covers(path, text, covered, other):
    (found,) = imports(path, text)
    assert [entry for entry in f"{covered} {other}".split() if covers(entry, found)] == covered.split()


EMPTY_FILES = """
src/shop/__init__.py src/shop/db/__init__.py src/shop/db/rows.py src/shop/db_tools.py src/shop/redis.py
src/shop/ui/__init__.py docker/Dockerfile web/db/rows.ts web/db/index.ts web/dbx.ts pkg/db/src/index.ts
pkg/db/src/sql.ts go/db/rows.go go/dbx/a.go rs/src/lib.rs rs/src/db.rs rs/src/db/rows.rs rs/src/ui/mod.rs
lib/shop/db.rb j/src/main/java/org/bare/Thing.java
"""
FILES = {
    **dict.fromkeys(EMPTY_FILES.split(), ""),
    "tsconfig.base.json": '{"compilerOptions": {"paths": {"@/*": ["web/*"], "@db": ["web/db"],}}} // ours',
    "web/tsconfig.json": '{"extends": "../tsconfig.base"}',
    "web/package.json": '{"imports": {"#store/*": {"node": "./db/*.js"}}}',
    "vite/tsconfig.json": '{"references": [{"path": "./tsconfig.app.json"}]}',
    "vite/tsconfig.app.json": '{"extends": "./tsconfig.app.json", "compilerOptions": {"baseUrl": "../web"}}',
    "pkg/db/package.json": '{"name": "@shop/db", "main": "dist/index.js"}',
    "go/go.mod": "module example.invalid/shop\n",
    "rs/Cargo.toml": '[package]\nname = "shop-core"\n',
    "j/db/Rows.kt": "package org.shop.db\nfun connect() {}\n",
    "cs/Data/Rows.cs": "namespace Shop.Db;\nclass Rows {}",
}


@pytest.mark.parametrize(
    ("entry", "path", "hits", "misses"),
    [
        (
            "./src/shop/db",
            "src/shop/ui/a.py",
            "from ..db import rows|from .. import db|from shop import db|import shop.db.rows|import shop.db.absent",
            "import db|from shop import db_tools|import shop|from . import db",
        ),
        (
            "./src/shop/db/rows.py",
            "tests/a.py",
            "from shop.db import rows|from shop.db.rows import *",
            "import shop.db",
        ),
        ("./src/*/redis.py", "src/shop/a.py", "from . import redis", "import redis"),
        ("./docker", "a.py", "", "import docker"),
        ("shop.db", "src/shop/ui/a.py", "from ..db import x|from .. import db", "from .db import x"),
        (
            "./web/db/",
            "web/ui/a.ts",
            "import '../db'|import '../db/rows.js'|import '@/db/rows'|import '@db'|import '#store/rows'",
            "import '../dbx'|import '@/dbx'|import 'db'|import './db'|import '../../../web/db'",
        ),
        ("./web/db/rows.ts", "vite/src/a.ts", "import 'db/rows'", "import 'db'|import '@/db/rows'"),
        ("./pkg/db/src", "web/a.ts", "import '@shop/db'|import '@shop/db/sql'", "import '@shop/dbx'"),
        ("./go/db", "go/ui/a.go", 'import "example.invalid/shop/db"', 'import "example.invalid/shop/dbx"|import "db"'),
        (
            "./rs/src/db",
            "rs/src/ui/page.rs",
            "use crate::db::Pool;|use super::super::db::rows;|use crate::{ui, db};|use shop_core::db;",
            "use crate::ui;|use super::db;|use db::Pool;|use crate::Thing;",
        ),
        ("./lib/shop/db.rb", "lib/shop/a.rb", "require 'shop/db'|require_relative 'db'", "require 'db'"),
        (
            "./j/db",
            "j/ui/A.kt",
            "import org.shop.db.Rows.x|import org.shop.db.*|import org.shop.db.connect",
            "import org.shop.dbx.Rows|import org.shop.*",
        ),
        ("./j/src/main/java/org/bare", "A.java", "import org.bare.Thing;", "import com.bare.Thing;"),
        ("./cs/Data", "cs/A.cs", "using Shop.Db;|using static Shop.Db.Rows;", "using Shop;|using Shop.Db.Other;"),
    ],
)
def test_a_folder_or_file_however_it_is_spelt(entry, path, hits, misses):
    local = LocalImports(FILES, FILES.get)
    texts = filter(None, f"{hits}|{misses}".split("|"))
    found = [text for text in texts if local.covers(entry, path, *imports(path, text + "\n"))]
    assert "|".join(found) == hits


def test_without_the_extra_the_install_command_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "ast_grep_py", None)
    with pytest.raises(UsageError, match=r"magi-lint\[code\]"):
        parse("", "python")


def test_a_config_that_cannot_be_parsed_is_named():
    files = FILES | {"web/tsconfig.json": "{\n nonsense"}
    local = LocalImports(files, files.get)
    assert not local.covers("./web/db", "web/a.ts", *imports("a.ts", "import '@db'"))
    assert {path: problem.line for path, problem in local.unparsed.items()} == {"web/tsconfig.json": 2}
