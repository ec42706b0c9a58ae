"""The words of a deliberation, in Japanese and English, as word lists and patterns over lower-case plain text.

They name structure (headings, columns and labels) and the values that the protocol gives it. A *mark*, such as "on
hold" or "skipped", counts only as a whole statement, so no sentence about the log's topic is taken for one. When a log
is misread, prefer a line that its author can add to one more word here.
"""

from collections.abc import Iterable

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation.verdicts import BY_ACTION


def has_any(text: str, words: Iterable[str]) -> bool:
    return any(map(text.__contains__, words))


_PERSON = r"ユーザー?|利用者|人間|l1(?: ?統括)?|(?:the |a )?(?:user|human|owner)"
_RE_MAGI = r"再 ?-?magi|\bre[ -]?magi"

# Values that say nothing
NOTHING = pattern(r"(?:特に|該当|変更|書込み?)?(?:なし|無し)|none|nothing|n/a|null|no (?:changes?|writes?|reads?)")
#: How an answer such as "TBD" begins. `TODO.md` is a file, and 未定義 is another word.
TBD = pattern(
    r"t\.?b\.?[adc](?![\w/-]|\.\w)|todo(?:$| ?[:(]| (?:-|fill|later|あと|後))|未定(?!義)|"
    r"(?:未|要|ここに)記[入載]|(?:あと|後)で"
    r"|to be (?:determined|decided|filled)|[?.]+$"
)
#: The protocol's templates, and `magi-lint new`, put these in square brackets.
TEMPLATE_TEXT = pattern(
    r"記述|判断(?:内容|\d)|判定理由|の要約|識別子リスト|^任意$|^同上|参照する事実|が変える対象|反映した後|^0\.0-1\.0$"
    r"|^fill in|^記入|^tbd$|^todo|^(?:describe|decision \d)|^(?:confirmed|critical|proceed|ユーザー) / "
)

# The header
MODE_LABEL = r"(?:magi ?|適用|実行|実施)?モード(?:宣言|判定)?|(?:magi |declared )?mode(?: declaration)?"
MODE = pattern(r"(?P<lightweight>軽量|light[ -]?weight|(?:非 ?|non[ -]?|not |no )aot|aot ?[非不]適用)|(?P<aot>\baot\b)")
#: The protocol's own names for the modes, which need no label. In AoT モードの廃止 the mode is only the topic.
MODE_NAME = pattern(
    r"(?:\baot(?: ?適用)?(?: magi)?(?: ?モード|[ -]mode)|\baot ?適用(?! ?モード)|: ?aot(?= ?\()"
    r"|magi[ ,、(]*(?:軽量(?:モード)?|lightweight|aot(?=[)]|$))"
    r"|(?:軽量(?:モード)?|lightweight(?:[ -]mode)?) ?の? ?magi|軽量モード(?:で|とする)|\bin lightweight mode)"
    r"(?![のをがはに条]|モード| of)"
)
#: These may be words of the topic, so they name the mode only as a whole statement.
BARE_MODES = ("aot", "軽量", "軽量モード", "lightweight", "lightweight mode")
TOPIC_LABEL = ("モデル", "議題", "参考", "関連", "model", "topic", "subject", "question", "related", "see also")
DATE_LABELS = ("日付", "日時", "実施日", "開始", "作成日", "date")
#: What is counted, and the count from which AoT is due.
COUNTED = {
    "points": r"判断(?:ポイント|点)|decision points?",
    "layers": r"(?:影響(?:する|を受ける)?)?(?:レイヤー?(?: ?[/・] ?モジュール)?|モジュール)|影響(?:範囲)?"
    r"|(?:affected )?(?:layers?(?: ?/ ?modules?)?|modules?)(?: affected)?",
    "options": r"(?:有効な)?選択肢|(?:viable |valid )?(?:options?|alternatives)",
}
#: Other titles of a list of what is counted.
LIST_TITLES = {
    "論点": "points",
    "questions": "points",
    "候補": "options",
    "candidates": "options",
    "choices": "options",
}
#: A line that has one of these is about the mode.
MODE_TERMS = ("軽量モード", "lightweight mode", "aot")
AOT_THRESHOLDS = {"points": 2, "layers": 3, "options": 3}
NUMBER_WORDS = {
    word: number
    for number, forms in enumerate(("one 一", "two 二", "three 三", "four 四", "five 五", "six 六"), 1)
    for word in forms.split()
}
#: Beside a count that equals the protocol's threshold, these show that it is only quoted.
QUOTED_AFTER = ("+", "未満", "以上", "or more")
QUOTED_BEFORE = ("<", "than", "under", "below", "needs", "requires")

# Headings
DECOMPOSITION = pattern(r"decompos|分解|^(?:atoms?|breakdown)$|atom ?(?:一覧|表|table|list)|^(?:step|ステップ) ?0\b")
ORDINAL = pattern(
    r"第? ?[\d一二三] ?(?:巡目|回目|度目|ラウンド目)|第 ?[\d一二三] ?(?:回|巡|ラウンド)|初回"
    r"|(?:round|ラウンド|attempt) ?(?:\d|one|two)|\b(?:1st|2nd|3rd|first|second|third)\b(?: round| run| pass)?"
)
ROUND_NUMBERS = {1: "1 一 初 first one", 2: "2 二 second two", 3: "3 三 third", 4: "4"}
_SUBTITLE = r"(?: ?[—–―:/,-].*)?"
PROBE_HEADING = pattern(
    rf"(?:(?:{_RE_MAGI}) ?後の)? ?(?:\[?gabriel\]?|(?=probe)) ?(?:(?:の|による|'s|adversarial|敵対的?|独立|再|re-?) ?)*"
    r"(?P<probe>probe|プローブ|verification|検証)? ?#?\d? ?の? ?(?:実施)?(?:記録)?"
    rf"(?P<recap>結果|要約|results?|summary|recap)?{_SUBTITLE}"
)
ABOUT_GABRIEL = ("gabriel", "probe", "プローブ", "再実行", "再検証", "独立検証", "rerun", "re-run", "reran", "re-ran")
BEFORE_THE_PROBE = pattern(
    r"(?:probe|検証|gabriel) ?(?:実施)?の? ?直?前(?!提|回)|before (?:the )?(?:gabriel|probe)|pre-probe"
)
RE_MAGI_HEADING = pattern(
    rf"(?:{_RE_MAGI}|再(?:審議|合議|議論)|re-?deliberation) ?\d? ?(?:ラウンド|round)? ?\d?"
    rf"(?: ?の?(?:実施|記録))?{_SUBTITLE}"
)
OPT_OUT = pattern(r"opt(?:ed)?[ -]?out|オプトアウト")
SYNTHESIS = pattern(r"synthesis|統合結論|^(?:aot ?)?統合(?: ?\(|と|$)")
#: The protocol numbers its steps, so the number alone tells the probe and the synthesis.
STEP = pattern(r"(?:step|ステップ) ?([45])(?![\d.])")
DIVERGENCE, CONVERGENCE = ("divergence", "発散"), ("convergence", "収束")
DEBATE = ("debate", "議論", "討議", "discussion", "step 2", "1-2", "2-3")
REFLECTION = pattern(r"(?:旧 ?|aot )?(?:reflection|リフレクション)(?! ?[のをは]| (?:step )?(?:is|was|of))")
#: Sections in which the voices are listed or look back, and debate nothing.
APPENDIX = ("reflection", "振り返り", "付録", "参加者", "メタ情報", "action item", "appendix", "participants", "retro")
#: Sections that belong to the probe above them, whatever their level.
PROBE_PART = ("指摘", "併記", "警告", "gabriel", "[", "メトリクス", "metrics", "findings", "notice")
#: The mark of a step that was left out, perhaps with the reason. It has no subject but the step.
NOT_RUN = pattern(
    r"(?:.*(?:ので|ため|により|につき)、? ?)?(?:今回は)?"
    rf"(?P<step>(?:the )?(?:{_RE_MAGI}|gabriel(?: probe)?|probe|reflection|ラウンド|round|it) ?(?:は|を|was|is)? ?)?"
    r"(?:(?:(?:実施|実行|起動|開催)[はを]?(?:しな|せず|しませ|していな|なし)|行わ[なず])[いかったんでし]{0,4}"
    r"|(?:未実施|省略|スキップ|不要|見送[りるっ]|廃止済?み?|対象外|(?:該当)?なし)と?(?:する|し?た|し|します|です)?"
    r"|(?:(?:we )?(?:did ?n[o']t|never) (?:hold|run) (?:it|one|the re-?magi)|no re-?magi|skipped|omitted|abolished"
    r"|not (?:held|run|performed|invoked|needed|required|applicable))(?:,? (?:for|due|because|as|since|by|in|this) .*)?"
    r"|n/a|none)(?(step)(?:[、,].*)?)"
)
#: In a voice's turn, the other forms of `NOT_RUN` are opinions.
SKIPPED = ("省略", "スキップ", "未実施", "なし", "該当なし", "skipped", "omitted", "n/a", "none")

# The atom table
COLUMNS = {
    "id": r"(?:atoms?|アトム)(?: ?(?:id|#|no\.?|番号))?$",
    "decision": (
        r"(?:(?:判断|決定|検討)(?:内容|事項|ポイント|対象)?|内容|論点|問い|議題|決めること|項目"
        r"|decision(?: point| to make)?|question|topic|description|what (?:is|to) decided?)$"
    ),
    "read": r".{0,16}読(?:む|み|込|取)|.{0,24}\bread(?:s|ing)?\b",
    "write": r".{0,16}書(?:く|き|込|出)|.{0,24}\bwrit(?:es?|ten|ing)\b",
    "dependency": (
        r"依存|先行|前提 ?atom|depend|deps?$|prerequisite|blocked by|.{0,24}"
        r"(?:並[列行]|独立|parallel|independen)"
    ),
    "result": r"(?:最終)?結論|結果|(?:final |revised )?(?:conclusion|result|outcome)",
}
#: These name the state only as a pair: alone, `Changes` may be anything.
PAIRED_COLUMNS = {"read": ("参照", "入力", "input"), "write": ("変更", "更新", "出力", "output", "change")}
STATE_COLUMN_NAMES = ("読む状態", "書く状態", "read", "reads", "write", "writes", "read state", "write state")
#: In a heading, these show that its tables hold results.
CONCLUDING = ("synthesis", "結論", "収束", "conclusion", "convergence", "action item")
DITTO = ("同上", "〃", "ditto", "same as above")
THE_LOG_ITSELF = ("本アンカー", "アンカー", "本ログ", "このログ", "本記録", "this log", "this record", "the anchor")
#: "The conclusion of A1": the words that stand before the ids, and those that stand after them.
CONCLUSION_OF = (
    r"(?:conclusion|result|decision)s? (?:of|from) ",
    r" ?(?:の ?)?(?:結論|結果|決定)|'?s? (?:conclusion|result)",
)
ANOTHER_RECORD = ("前回", "別の", "過去", "previous", "earlier", "another", ".md", "-magi-", "adr")
NO_SUCH_FILE = ("存在しない", "不在", "未作成", "新規", "新設", "削除済", "not exist", "absent", "missing", "(new")
PARALLEL = ("並列", "独立", "並行", "parallel", "independent", "concurrent")
BACKWARD_ARROWS = ("depend", "read", "依存", "読")
NEGATION = ("ない", "なく", "不可", "ず", "ません", "不能", "禁止", "not ", "never ", "n't")

# The voices
VOICE_NAMES = {
    "melchior": "MELCHIOR",
    "メルキオール": "MELCHIOR",
    "balthasar": "BALTHASAR",
    "balthazar": "BALTHASAR",
    "バルタザール": "BALTHASAR",
    "caspar": "CASPAR",
    "casper": "CASPAR",
    "カスパー": "CASPAR",
}
#: Ordinary words too, so they name a voice only as a whole label.
OLD_VOICE_NAMES = {"affirmative": "MELCHIOR", "critical": "BALTHASAR", "mediator": "CASPAR"}
VOICE_SPELLINGS = tuple(VOICE_NAMES)

# A probe's fields
FIELD_LABELS = {
    "verdict": r"verdict|判定(?:結果)?|評決",
    "severity": r"severity|重大度|深刻度|重要度",
    "recommended_action": r"recommended[_ -]action|recommend(?:ation|ed|s)|推奨(?:アクション|対応)?",
    "confidence": r"conf(?:idence)?|確信度|信頼度",
    "affected_atoms": r"affect(?:ed|ing|s)(?:[_ -]atoms?)?|atoms affected|(?:影響(?:する)?|対象) ?(?:atoms?|アトム)",
    # These name the affected atoms only in a refutation with no better label. Elsewhere they may name what was probed.
    "targets": r"atoms|影響|対象",
    "reasoning": r"reasoning(?: 要約)?|summary(?=:)|(?:判定理由|理由|根拠|指摘)(?:の要[約旨])?|要[約旨]|rationale",
    "handling": (
        r"(?:暫定|分岐)?処理(?:内容|結果)?|分岐|対応|処置|扱い|handling|action(?: taken)?|dispatch|disposition"
        r"|resolved[_ ]action|outcome(?= ?:)|branch(?: taken)?|resolution"
    ),
}
#: A heading of the handling starts with one of these, or equals one of `HANDLING_TITLES`.
HANDLING_HEADING = ("verdict 別", "verdict別", "分岐", "処理", "handling", "dispatch", "disposition", "branch")
HANDLING_TITLES = ("対応", "action", "action taken", "escalation", "エスカレーション")
#: How a paragraph that states the handling begins.
HANDLING_OPENERS = ("分岐は", "処理は", "→", "⇒")
FAILURE = pattern(
    r"(?P<timeout>time[ -]?out|timed out|タイムアウト)|"
    r"(?P<format_error>format[_ -]?error|フォーマット(?:不備|エラー)|malformed)"
)
WITHIN_TIME = ("以内", "未満", "within", "under ", "before")
#: `[WARNING by gabriel]` with any extra words, `[NOTE]`, `【警告】`, or a label such as `Warning (gabriel):`.
NOTICE = pattern(
    r"(?:^|[\[【]!?)(?:⚠\S* )?(critical|warning|info|abort|note)[^\[\]:]{0,20} by gabriel"
    r"|[\[【]!?(note)[\]】]|[\[【](warning|警告|注記)[\]】](?= ?:|.*gabriel)"
    r"|^[\[【]?(?=[^:。]{0,30}[:\]】])(?=[^:]{0,20}gabriel)(?:gabriel ?の?)?(warning|警告|note\b|注記)"
)
NOTICE_NAMES = {"警告": "WARNING", "注記": "NOTE"}

# What was done after a probe
#: The actions' code names and the protocol's clauses, with their outcomes.
CODE_NAMES = {action: branch.outcome for action, branch in BY_ACTION.items()}
CODE_NAMES |= {"ac-w-c-5": "re-magi", "ac-w-c-6": "annotate", "ac-w-c-7": "escalate"}
#: The protocol's words for each outcome, and their plain English. A hold is an escalation too.
OUTCOMES = pattern(
    rf"(?P<code>{'|'.join(CODE_NAMES)})"
    rf"|(?P<escalate>エスカレー(?:ション|ト)|escalat(?:e[sd]?|ion|ing)\b)|(?P<re_magi>{_RE_MAGI})"
    r"|(?P<annotate>併記|警告ラベル|annotat(?:e[sd]?|ion|ing)\b|warning label)"
    r"|(?P<record>記録(?:する|した)?(?:のみ|だけ|に(?:留|とど)め)|\b(?:only|just) record(?:ed)?"
    r"|\b(?:record|log|note)(?:e?d|ged)?(?:[ -](?:it|the \w+))?[ -]only)"
    r"|(?P<finalise>確定|finali[sz](?:e[sd]?|ation|ing)\b|\b(?:is|are|as|now|made) final\b)"
    r"|(?P<hold>保留(?!中?の(?!まま|扱い)|事項)|on hold|on-hold(?! [a-z])|\bheld (?:for|pending|until)"
    r"|\bh[eo]ld the (?:\w+ )?conclusion"
    r"|\bis held\b)"
)
#: The rest of the protocol's wording for each outcome. It can agree with the table, but never makes a branch wrong.
SUPPORTING_WORDS = pattern(
    r"(?P<re_magi>結論[をは]?破棄|再(?:審議|合議|議論)|(?:step ?1|divergence) ?[にへ]戻|back to (?:step 1|divergence)"
    r"|(?:second|another|further|one more) round|discard\w* the (?:\w+ )?conclusion|conclusion (?:is )?discarded)"
    r"|(?P<annotate>付記|添え|(?:警告|指摘)を[^、。]{0,8}(?:付け|残し)|alongside|beside the"
    r"|\b(?:attach|append)\w* (?:\S+ ){0,2}(?:finding|warning|objection)"
    r"|\b(?:finding|warning|objection)s? (?:is |are )?(?:attached|appended))"
    r"|(?P<record>指摘[をは]記録|不変|(?:変更し|変え|変わら)ない|結論はそのまま|unchanged"
    r"|(?:not|n't) change|left (?:alone|as)"
    r"|^(?:record(?:ed)?|noted)\b|\brecord the (?:finding|point)"
    r"|\b(?:finding|point) (?:is )?recorded)"
    r"|(?P<finalise>inconclusive ?(?:として|扱い|の?注記)|as inconclusive|維持|採[用択]|\bstands?\b"
    r"|\b(?:settled?|adopt(?:ed)?|accepted|upheld|kept)\b"
    r"|[そこ]のまま進|^進[むめ]|^proceed)"
)
#: After the word, past particles and helper verbs: 再 MAGI [1 ラウンド][は][実施][し]ない.
DENIED_AFTER = pattern(
    rf"(?:[やも・] ?(?:人間)?(?:{_RE_MAGI}|エスカレーション|保留)|[ :」はをもにのとがしされてい]|\d ?(?:ラウンド|回)"
    r"|で(?!は?な)|する|すべき|行[わう]|付け|要ら|でき|あり|実施|実行|必要|到達|指摘){0,12}?"
    r"(?:な[しいく]|無[しい]|なかった|ません|せず|ず|不要|では?な|見送|省略|スキップ|解除|外[すし])"
    r"|:?(?: (?:is|was|are|will|has|been|round))* (?:not|no$|none|unnecessary|skipped|avoided|omitted|lifted|\w+n't)\b"
)
DENIED_BEFORE = pattern(
    r"(?:\b(?:no|not|nothing|never|without|instead of|rather than|skip(?:ped|ping)?|nor)\b|n't)"
    r"(?: (?:an?|the|be|to|any|need|for|run|put|further|second|another|human|or|yet|re-?magi"
    r"|escalation))*[ \"]*$"
    r"|\b(?:drop(?:ped)?|removed?) the $|[未非不]$"
)
#: The word is a topic, a condition or gabriel's advice, not an act: 再 MAGI 上限, `recommended_action=re-magi`.
MENTIONED_AFTER = pattern(
    r" ?(?:の ?(?!上|うえ|ため|まま|実施)|上限|後|前|カウンタ|済み?の|を推奨"
    r"|は(?! ?(?:実施|行|する|済|直ちに|\d))|する理由"
    r"|'s\b|limit|cap\b|count|seem|would|(?:is|was) (?!run|held|added|attached|due|required|done))"
)
MENTIONED_BEFORE = pattern(
    r"(?:recommend\w*(?:[_ ]action)?|推奨|>(?: ?\w+ ?\+)?|\bafter(?: the| a| one)?) ?(?:[:=はが]|is|was)? ?$"
    r"|(?:場合|なら|れば|次[はも回]|後[に日]|\b(?:if|unless|until|would|too)\b)[^、。,;.()]*$"
)
#: That the re-MAGI was run, or only that it is to be.
RE_MAGI_TENSE = pattern(
    rf"(?:{_RE_MAGI})(?: ?\d ?(?:ラウンド|回)| round|[ をは])*"
    r"(?:(?P<run>(?:実施|実行)(?:した|済|しました)|行った|行いました"
    r"|(?:was |has been )?(?:held|done|completed)|was run)"
    r"|(?P<announced>実施|実行|行う))"
    rf"|\b(?:(?P<ran>ran|held|performed|completed)|run) (?:an?|the|one) (?:{_RE_MAGI})"
)

# After an escalation
FINAL_CONCLUSION = ("最終結論", "最終的な結論", "最終決定", "最終判断", "final conclusion", "final decision")
CONCLUSION = ("結論", "magi 結論", "決定", "決定事項", "結果", "conclusion", "magi conclusion", "decision", "outcome")
ACTION_ITEMS = ("action", "next step", "follow-up", "アクション", "次の", "todo", "to do", "やること", "作業")
STATUS = ("ステータス", "状態", "状況", "結論の状態", "結論のステータス", "status", "state", "magi status")
_AWAITED = (
    rf"(?:(?:{_PERSON}) ?(?:の|に|からの)?|まだ)?(?:回答|返答|裁定|判断|承認)[はがを]?(?:まだ)?"
    r"(?:待ち|待つ|待っている|仰ぐ|依頼中|得ていない|出ていない|な[いし])"
    rf"|(?:awaiting|waiting (?:for|on)|pending|until|for) (?=.)(?:(?:{_PERSON})(?:'s)? ?|an? |the )?"
    r"(?:ruling|rules|answer|reply|decision|decides|approval|review)?(?: (?:on|from|by|of|about) .*)?"
)
#: The mark of a conclusion or a status that is on hold.
ON_HOLD = pattern(
    r"(?:(?:.*[、,] ?)?"
    r"(?P<conclusion>(?:magi ?)?結論[はを]|(?:the )?(?:magi )?conclusion (?:is|remains) (?:put )?)"
    r"|本件は|判断[はを]|(?:the )?decision (?:is|remains) )? ?"
    r"(?:(?:保留|未確定)(?:中|扱い|のまま)?(?:として記録|[とに])?"
    r"(?:する|します|した|です|である|し(?![たなまて]).*|して(?![いお]).*|の(?:うえ|上).*)?"
    r"|on[ -]hold(?:(?: ?,| and)? (?:until|pending|awaiting|escalated|because|while|after|since|as|for) .*)?"
    rf"|held|pending|undecided|no final conclusion)(?:[、,]? ?(?:{_AWAITED}))?|{_AWAITED}"
)
#: What may be the subject of 保留 or "on hold" in a handling.
THE_CONCLUSION = ("結論", "判断", "決定", "本件", "magi", "conclusion", "decision", " it ")
RULING = pattern(
    rf"(?:.*(?:裁定|裁決)|(?:{_PERSON}) ?(?:の|による|からの)? ?(?:最終)?(?:判断|決定|承認|回答)"
    r"|エスカレーション(?:の|後の)?結果)"
    rf"(?:結果|内容|記録)? ?\d?|(?!no |await|pending)(?:.* )?ruling|(?:{_PERSON})(?:'s)? (?:final )?"
    r"(?:decision|approval|answer)"
    r"|decision by .*"
)
#: The mark of a ruling that is only awaited, or was not given.
NO_RULING = pattern(
    r"未[了回実受取決]?[答施領得]?|まだ|なし|不要|省略|保留中?|待ち|none(?: yet)?|n/a|pending|skipped|awaited|not yet"
    rf"|no (?:ruling|answer|reply)(?: yet)?|(?:(?:{_PERSON}) has ?)?n[o']t (?:yet )?(?:ruled|answered|replied|given)"
    rf"(?: yet)?|{_AWAITED}"
)

# Opting out
OPT_OUT_LABELS = {
    "reason": r"(?:opt-out ?の?)?(?:理由|reason|rationale)",
    "declarer": r"(?:opt-out ?の?)?(?:宣言者|declarer|(?:declared|requested|opted out) by)",
    "date": r"(?:記録|宣言)?(?:日時?|日付)|date(?: recorded)?|recorded(?: at| on)?|timestamp",
}
USER = ("ユーザ", "利用者", "人間", "user", "the user", "human")
AUTONOMOUS = ("autonomous", "自律")
AN_AGENT = pattern(rf"{'|'.join(VOICE_SPELLINGS)}|gabriel(?! [a-z])|\bl[2-9]\b|agent\b|エージェント")
PHASE_LABELS = ("フェーズ", "phase")

# Earlier decisions
ADR_SCAN = ("走査", "棚卸", "既存", "scan", "existing")
