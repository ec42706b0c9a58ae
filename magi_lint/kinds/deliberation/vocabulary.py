"""The words of a MAGI log, in Japanese and English, as alternations over lower-case plain text."""

# The header
MODE_LABEL = (
    r"(?:magi ?|適用|実行|動作|合議|審議|採用)?モード(?:宣言|判定)?|(?:magi |declared |deliberation |execution )?mode"
)
LIGHTWEIGHT = (
    r"軽量|light[ -]?weight|(?:非|non[ -]?|not |no )aot|aot ?(?:は|を)?(?:[非不]適用|適用(?:外|なし|しない|せず)|なし)"
)
AOT = r"\baot\b|atom of thought"
DATE_LABEL = r"日付|日時|実施日|開始|作成日|date"
AOT_THRESHOLDS = (
    (r"判断(?:ポイント|点)|decision points?", 2),
    (r"(?:影響(?:する)?)?(?:レイヤー?(?:/モジュール)?|モジュール)|影響|(?:affected )?(?:layers?|modules?)", 3),
    (r"選択肢|options?|alternatives", 3),
)
NUMBER_WORDS = {"two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
ADR_SCAN = r"adr.{0,30}(?:走査|棚卸|scan)|(?:走査|scan|既存|existing).{0,20}adr"

# The decomposition
DECOMPOSITION = r"decomposition|分解"
ATOM_COLUMN = r"(?:atoms?|アトム)(?: ?(?:id|#|no\.?|番号))?"
ID_COLUMNS = ("id", "#", "no", "no.", "番号")
COLUMNS = {
    "decision": r"(?:判断(?:内容|事項|ポイント)?|内容|論点|問い|decision(?: point)?|question|topic|description)$",
    "read": r"読む|読(?:み)?(?:込み?|取り?)|(?:what it )?reads?\b|state read",
    "write": r"書く|書き?込み?|(?:what it )?writes?\b|written|state written",
    "dependency": r"依存|並列|独立|depend|deps?$|parallel|independen",
    "result": r"結論|最終結論|結果|(?:final )?conclusion|result|outcome",
}
NOTHING = r"(?:特に|該当|変更|書込み?|書き込み)?(?:なし|無し|ない)|none|nothing|n/a|no (?:changes?|writes?|reads?)"
DITTO = r"同上|〃|ditto|same as above"
THE_LOG_ITSELF = (
    r"(?:本|この|当) ?(?:アンカー|ログ|記録|magi|合議|ファイル|文書)|アンカー|(?:this|the) (?:log|record"
    r"|anchor)\b|this (?:file|document)"
)
UNDECIDED = r"tbd|todo|未定|未記入|\?+|\.{3}"
CONCLUSION_OF = (
    r"(?:conclusions?|results?|decisions?|outcomes?) (?:of|from) ",
    r" ?(?:の ?)?(?:結論|結果|決定)|'?s? (?:conclusion|result)",
)
ELSEWHERE = r"前回|前々回|別の?|過去|previous|earlier|another|\.md|\d{4}-\d\d|adr"
ABSENT = r"存在しない|不在|未作成|新規|新設|削除済|does not exist|absent|missing|\bnew\b|removed|deleted"
PARALLEL = r"並列|独立|並行"
PARALLEL_ENGLISH = r"parallel|independent|concurrent"

# The voices
VOICE_NAMES = {
    "melchior": "MELCHIOR",
    "メルキオール": "MELCHIOR",
    "affirmative": "MELCHIOR",
    "balthasar": "BALTHASAR",
    "balthazar": "BALTHASAR",
    "バルタザール": "BALTHASAR",
    "critical": "BALTHASAR",
    "caspar": "CASPAR",
    "casper": "CASPAR",
    "カスパー": "CASPAR",
    "mediator": "CASPAR",
}

# Headings
ORDINAL = (
    r"第? ?(?:\d{1,2}|[一二三四]) ?(?:巡目|回目|度目|ラウンド目)|第 ?(?:\d{1,2}|[一二三四]) ?(?:回|巡|ラウンド)"
    r"|(?:round|ラウンド) ?\d{1,2}|初回|\b(?:1st|2nd|3rd|[45]th|first|second|third)\b(?: round| run)?"
)
ORDINAL_WORDS = {"一": 1, "初": 1, "first": 1, "二": 2, "second": 2, "三": 3, "third": 3, "四": 4}
PROBE = r"probe|プローブ|verification|verify|検証"
PROBE_QUALIFIER = r"の|による|'s|adversarial|independent|敵対的?|独立|再|re-?"
RESULT = r"結果|要約|サマリー?|まとめ|results?|summary|recap"
BEFORE_THE_PROBE = (
    r"(?:probe|プローブ|検証|gabriel) ?(?:実施|実行)?の? ?直?前(?!提|回)|before (?:the )?(?:gabriel|probe)|pre-probe"
)
RE_MAGI = r"再 ?-?magi|\bre[ -]?magi"
SYNTHESIS = r"synthesis|統合結論"
FINAL_CONCLUSION = r"最終結論|最終決定|final (?:conclusion|decision)"
CONCLUSION = r"結論|conclusion"
#: Sections in which the voices are listed or look back, and debate nothing.
ASIDES = (
    r"reflection|リフレクション|振り返り|付録|参加者|出席|メタ情報|action items?|appendix|participants|retrospective"
)
OPT_OUT = r"opt[ -]?out|オプトアウト"
REFLECTION = r"reflection|リフレクション"
ABOLISHED = r"廃止|省略|abolished|skipped"
PROBE_PARTS = r"reasoning|判定理由|理由|指摘|併記|警告|gabriel|\[|メトリクス|metrics|findings|notice"
NOT_RUN = (
    r"(?:実施|実行|起動|適用)(?:は|を)?(?:しない|せず|しません|していない|しなかった|なし)|行わ(?:ない|ず|なかった)|未実施|省略|スキップ|不要"
    r"|該当なし|存在しない|対象外|廃止|^なし|\bn/a\b|^none\b|\bskip|\bomitted|\bnot (?:run|performed"
    r"|invoked|needed|required"
    r"|applicable|held)|abolished"
)

# A probe's fields
FIELD_LABELS = {
    "verdict": r"verdict|判定|評決",
    "severity": r"severity|重大度|深刻度|重要度",
    "recommended_action": r"recommended[_ -]action|recommendation|推奨(?:アクション|対応)?",
    "confidence": r"confidence|確信度|信頼度",
    "affected_atoms": r"affected(?:[_ -]atoms?)?|(?:影響|対象) ?(?:atoms?|アトム)",
    "reasoning": r"reasoning|判定理由|理由|根拠",
    "handling": r"(?:暫定|分岐)?処理(?:内容|結果)?|分岐|handling|action(?: taken)?|dispatch|resolved[_ ]action|outcome",
}
HANDLING_HEADING = r"(?:verdict ?別)?(?:分岐)?(?:処理|分岐)|handling|dispatch|action(?: taken)?$"
#: The label as a sentence's subject. 処理 must start the sentence: 「キューの処理は…」 is about something else.
HANDLING_AS_SUBJECT = r"(?:分岐|(?:^|。)[* ]*処理)[* ]*は"
FAILURES = {
    "timeout": r"time[ -]?out|timed out|タイムアウト|時間切れ|秒を?超[過え]",
    "format_error": r"format[_ -]?error|フォーマット(?:不備|エラー)|形式不備|malformed|invalid json",
}

# What was done after a probe
OUTCOME_WORDS = {
    "escalate": (
        r"エスカレーション|エスカレート|保留|escalat(?:e[sd]?|ion|ing)\b|on[ -]hold|\bheld\b|\bhold (?:the|it"
        r"|this)\b"
    ),
    "re-magi": RE_MAGI,
    "annotate": r"併記|annotat(?:e[sd]?|ion|ing)\b",
    "record": (
        r"記録(?:する|した|を行う)?(?:のみ|だけ|に(?:留|とど|止)め)|\brecord(?:ed)?(?:[ -](?:it"
        r"|the \w{1,12}))?[ -]only|\bonly record(?:ed)?"
    ),
    "finalise": r"確定|finali[sz](?:e[sd]?|ation|ing)\b",
}
#: Looser words. They can agree with the table, and never contradict it.
OUTCOME_LEANINGS = {
    "annotate": r"付記|注記|追記|添え|警告(?:ラベル|付き|を付)|warning label|append|attach|with (?:the|a) warning",
    "record": r"記録|\b(?:record|log|note)(?:ed)?\b|変更しない|不変|unchanged",
    "finalise": r"進む|進め|維持|採用|\b(?:proceed|stands?|confirmed|adopt(?:ed)?|accept(?:ed)?)\b",
}
CLAUSES = {"ac-w-c-5": "re-magi", "ac-w-c-6": "annotate", "ac-w-c-7": "escalate"}
#: What may stand between a branch and its negation: 再 MAGI [1 ラウンド][は][実施][し]ない.
BETWEEN = (
    r" |」|「|\d ?(?:ラウンド|回)|や|および|及び|または|・|は|を|も|に|へ|の|と|で(?!は?な)|が|する|こと|し"
    r"|さ|れ|て|い|行[わう]?|戻ら|す?べき|事項|指摘|なら|あり|至ら|進ま|当たら"
    r"|実施|実行|必要|発動|要求|要さ?|指示|対象|到達|達|該当|扱い|適用|開始|起動|発生|超過|人間|ユーザー|即時|条件|経路"
)
NEGATION = (
    r"0 ?回|なし|無し|ない|無い|なく|なかった|ません|せず|ず|不要|では?な|じゃな|見送|省略|スキップ|回避|対象外|不可"
    r"|禁止|解除|未到達|未達|[非不]該当"
)
NEGATION_BEFORE = r"\b(?:no|not|nothing|never|without|instead of|rather than|skip(?:ped|ping)?|neither|nor)\b|n't"
NEGATION_AFTER = r"(?: \w{1,9}){0,2}? (?:not|unnecessary|unneeded|skipped|\w{1,6}n't)\b|: ?(?:no|none)\b"
#: After a branch's name, these make it a topic and no deed: 再 MAGI 上限, re-MAGI limit.
TOPIC = r" ?の? ?(?:上限|後|前|カウンタ|回数|要否|推奨|を推奨|済み? ?の|でも|limit|cap\b|count|budget)"
CONDITION = r"場合|なら(?!な|ず)|れば|たら|\bif\b|\bunless\b|\bshould\b"
THE_CONCLUSION = r"結論|判断|決定|合議|これ|本件|magi"

# After an escalation
HOLD = r"保留|on[ -]hold|\bheld\b|\bhold (?:the|it|this)\b|未確定|判断待ち|waiting for|awaiting"
RULING = (
    r"裁定|(?:ユーザー?|利用者|人間|l1(?: ?統括)?) ?(?:の|による|が)? ?(?:最終)?(?:判断|決定|承認|回答|決裁)"
    r"|\bruling\b|\bruled\b|(?:user|human|l1)(?:'s)? (?:decision|decided|approv)|(?:decided|approved"
    r"|decision) by (?:the )?(?:user|human|l1)"
)
AWAITED = (
    r"待ち|待つ|待っ|仰|求め|委ね|必須|必要|要す|まだ|未|なし|ない|予定|依頼|次第|まで|\b(?:await|pending|wait"
    r"|need|requir|until|yet|no\b|none|ask)"
)

# Opting out
OPT_OUT_LABELS = {
    "reason": r"(?:opt-out ?の?)?(?:理由|reason)",
    "declarer": r"(?:opt-out ?)?(?:宣言者|declared by|declarer)",
    "date": r"記録日時?|宣言日時?|日時|日付|date|recorded(?: at| on)?",
}
USER = r"ユーザ|利用者|(?:the )?user|human|人間"
AN_AGENT = r"gabriel(?! (?!probe|agent|subagent|verifier)[a-z])|\bl[2-9]\b|sub-?agent|サブエージェント|^magi$"
AUTONOMOUS = r"autonomous|自律"

# The protocol's templates put these in square brackets.
TEMPLATE_TEXT = (
    r"記述|判断(?:内容|\d)|判定理由|の要約|識別子リスト|^任意$|^同上|参照する事実|が変える対象|反映した後"
    r"|^0\.0-1\.0$|^fill in|^記入|^tbd$|^todo"
    r"|^(?:describe|decision \d|your )|^(?:confirmed|critical|proceed|ユーザー) / "
)
