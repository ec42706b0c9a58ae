import pytest

from tests.support import NEW_LOG, TABLE, VOICES, log


@pytest.mark.parametrize(
    ("header", "mode"),
    [
        ("**日付**: 2026-05-11 ／ **モード**：**AoT 適用**（軽量ではない）", "aot"),
        ("- モード宣言: 軽量モード（非 AoT）", "lightweight"),
        ("| 項目 | 値 |\n|--|--|\n| モード | AoT |", "aot"),
        ("MAGI 軽量モード", "lightweight"),
        ("## モード\n\nAoT 適用モード", "aot"),
        ("Date: 2026-05-11 · Mode: AoT", "aot"),
        ("【モード】軽量 → AoT に切替", "aot"),
        ("[モード] AoT ／ [ADR] なし", "aot"),
        ("Mode: non-AoT", "lightweight"),
        ("モード: 軽量モードではなく AoT", "aot"),
        ("方式: AoT（判断ポイント 2）で分解", "aot"),
        ("本件は AoT 適用モードで行う。", "aot"),
        ("MAGI（AoT）5 月 11 日", "aot"),
        ("**モード** AoT", "aot"),
        ("実施 5 月 11 日、モードは軽量。", "lightweight"),
        ("On Monday. MAGI lightweight mode, at the user's wish.", "lightweight"),
        ("The app gets a lightweight mode.", None),
        ("AoT コンパイルを導入するか。", None),
        ("**モデル**: AoT 対応版", None),
        ("議題: 軽量モードの廃止", None),
        ("```\nMode: AoT\n```", None),
    ],
)
def test_the_mode(folder, header, mode):
    assert folder.write(NEW_LOG, f"# MAGI\n\n{header}\n\n{VOICES}").facts(NEW_LOG)["mode"] == mode


@pytest.mark.parametrize(
    ("remark", "mismatch"),
    [
        ("判断ポイント 2", True),
        ("3 layers", True),
        ("three options", True),
        ("AoT needs 2 decision points", False),
        ("判断ポイント 1 / 影響レイヤー 2 / 選択肢 2", False),
        ("判断ポイント 2+ / 選択肢 3+ のいずれも満たさない", False),
        ("判断ポイント 2 未満", False),
    ],
)
def test_counts_that_demand_aot(folder, remark, mismatch):
    folder.write(NEW_LOG, f"モード: 軽量（{remark}）\n\n選択肢 3: 見送る\n\n{VOICES}")
    assert folder.rules() == ["log/mode-mismatch"] * mismatch


def test_only_a_real_deliberation_is_a_log_under_another_name(folder):
    folder.write("docs/artifacts/draft.md", f"# Draft\n\n````\n{log()}````\n").write("docs/artifacts/spec.md", TABLE)
    folder.write("docs/artifacts/old/parking.md", log())
    assert [record["path"] for record in folder.cli("inspect", "--format", "json").json["records"]] == [
        "docs/artifacts/old/parking.md"
    ]
