"""The words that only a log has, in Japanese and English, as patterns over lower-case plain text."""

from magi_lint.base.pattern import pattern

MODE_LABEL = pattern(
    r"(?:magi ?|適用|実行|実施|動作|合議|審議|採用|運用|進行)?(?:モード|方式(?=: ?(?:aot|軽量)))(?:宣言|判定)?"
    r"|(?:magi |declared |deliberation |execution )?mode"
)
LIGHTWEIGHT = (
    r"軽量|light[ -]?weight|(?:非|non[ -]?|not |no )aot|aot ?(?:は|を)?(?:[非不]適用|適用(?:外|なし|しない|せず)|なし)"
)
AOT = r"\baot\b|atom of thought"
NOT_THIS_MODE = pattern(r"(?: ?適用)? ?(?:モード| ?mode)? ?(?:ではな|でなく)")
#: A declaration with no label. 軽量 alone may be said of anything, and 「軽量モードの廃止」 is a subject.
UNLABELLED_MODE = pattern(
    r"(?:軽量 ?(?:モード|magi)|lightweight(?: magi)?[ -]mode|lightweight (?:magi|session|run)"
    r"|magi ?軽量)(?! ?(?:モード)?[のをがはに]|\w| of)|[(\[](?:軽量|lightweight|非 ?aot)[)\]]"
    r"|(?<!non-)(?<!非 )\baot\b(?! ?(?:適用|モード)? ?(?:[のがはに条外+]|decomp|分解|synth|compil|コンパイル|対応))"
)
#: Below the header block, a declaration needs the word "mode" too.
MODE_IN_A_SENTENCE = pattern(
    r"(?:モードは|\bmode is) ?(?:aot|軽量|lightweight)|(?:aot(?: ?適用)?|軽量) ?モード(?:で|と[すし]|を(?:適用|採|選))"
    r"|\bin (?:aot|lightweight) mode"
    r"|^(?:magi,? ?)?(?:aot(?: ?適用)?|軽量|lightweight) ?(?:モード|mode)(?=$| ?[(.。,、])"
)
#: Any other use of a mode's name above the debate may declare it.
LIKE_A_MODE = pattern(
    r"\baot\b(?! ?(?:decomp|分解|synth|compil|コンパイル|対応))|軽量(?!化|な|モードの)"
    r"|\blight(?:[ -]?weight)?\b(?! (?!mode|path|form|track|procedure|version|one)[a-z])"
)
#: What follows these labels is no mode.
OTHER_LABELS = pattern(
    r"モデル|議題|参考|関連|手法|フレームワーク|model|topic|subject|related|see also|method|framework"
)
DATE_LABEL = r"日付|日時|実施日|開始|作成日|date"
AOT_THRESHOLDS = (
    (r"判断(?:ポイント|点)|decision points?", 2),
    (r"(?:影響(?:する)?)?(?:レイヤー?(?:/モジュール)?|モジュール)|影響|(?:affected )?(?:layers?|modules?)", 3),
    (r"選択肢|options?|alternatives", 3),
)
#: `{label}` with its number, then the marks of a threshold and of an upper bound.
COUNT = (
    r"(?:(?:{label})(?:数|は|が)? ?[:=]? ?(\d{1,3})|(\d{1,3}) (?:{label}))(?![\d.]) ?(?:つ|個|件|点)?(\+"
    r"| ?以上| or more)?( ?未満| ?以下)?"
)
NUMBER_WORDS = {"two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
BEFORE_A_THRESHOLD = ("than ", "under ", "below ")
BEFORE_A_NEED = ("needs ", "requires ", "demands ")
NOT_MET = pattern(
    r"満たさ|該当(?:しな|せず|なし)|[非不]該当|未満|ない|\b(?:not|none|no|neither|fewer|less|under|below)\b|<|❌"
)

ADR_SCAN = pattern(r"adr.{0,30}(?:走査|棚卸|scan)|(?:走査|scan|既存|existing).{0,20}adr")
ADR_TO_BE_WRITTEN = pattern(r"起票|起草|新規|新設|作成|予定|候補|\b(?:new|draft|write|create|propose|will)\b")
REFLECTION = pattern(r"(?:旧 ?|aot )?(?:reflection|リフレクション)(?! ?[のをは]| (?:step )?(?:is|was|of))")
ABOLISHED = pattern(r"廃止|省略|abolished|skipped")
SYNTHESIS_LABEL = r"統合結論|(?:aot )?synthesis"
#: Below the last step, such a heading does the synthesis's work under another name.
CLOSING_HEADING = pattern(r"(?:最終)?(?:結論|決定)|総括|まとめ|(?:final )?(?:conclusion|decision)|wrap|putting it")
