"""The words of a deliberation, in Japanese and English, as patterns over lower-case plain text."""

from magi_lint.base.pattern import pattern

QUOTATION = pattern(r'「[^「」]*」|"[^"]*"')

# The decomposition
DECOMPOSITION = pattern(
    r"decompos|分解|^(?:atoms?|breakdown|判断単位)$|atom ?(?:一覧|表|table|list)|^(?:step|ステップ) ?0\b"
)
ATOM_COLUMN = r"(?:atoms?|アトム)(?: ?(?:id|#|no\.?|番号))?"
COLUMNS = {
    "decision": (
        r"(?:判断|決定|検討)(?:内容|事項|ポイント|対象|すること)?$|(?:内容|論点|問い|議題|決めること|テーマ|項目)$"
        r"|(?:decision(?: point| to make)?|question|topic|description|subject|choice|decide|judge?ment|issue"
        r"|what (?:is|to|we) decided?)$"
    ),
    "read": r".{0,16}(?:読(?:む|み|込|取)|\(読\))|読$|.{0,24}\bread(?:s|ing)?\b",
    "write": r".{0,16}(?:書(?:く|き|込|出)|\(書\))|書$|.{0,24}\bwrit(?:es?|ten|ing)\b",
    "dependency": (
        r"依存|先行|前提 ?atom|depend|deps?$|prerequisite|blocked by|.{0,24}(?:並列|並行|独立|parallel|independen)"
    ),
    "result": r"結論|最終結論|結果|(?:final |revised )?(?:conclusion|result|outcome)",
}
#: These name the state only as a pair: alone, `Changes` may be anything.
LOOSE_COLUMNS = {
    "read": (
        r"参照|入力|見る|材料|前提|根拠|\b(?:inputs?|looks?|consum\w+|consult\w*|uses|sources?|inspect\w*|given|in)\b"
    ),
    "write": (
        r"更新|変更|変え|出力|成果|反映|触る|\b(?:outputs?|chang\w+|mutat\w+|modif\w+|updat\w+|touch\w*|produc\w+"
        r"|edits?|out)\b"
    ),
}
#: After an atom's id in a cell, these put the row in an order.
COMES_AFTER = r" ?の?(?:完了|終了|決定)?(?:後|あと|次)$| ?に依存"
#: Anywhere in a column's name, these may mean an order.
LIKE_AN_ORDER = pattern(r"依存|順|前提|待|同時|\b(?:depend|order|sequen|after|before|wait|block|concurren)")
#: In a cell, beside another atom's id, these declare what must be derived.
DECLARES_AN_ORDER = pattern(r"依存|並列|並行|独立|同時に|\b(?:depend|independen|parallel|concurrent|blocked by)")
CAN_RUN_IN_PARALLEL = pattern(
    r"並[列行](?:実行)?可|依存なし|他の? ?atom|other atoms|\((?:独立|independent|parallel\w*)\)"
)
#: A cell that answers yes or no, or gives a rank. A column of these may put the rows in an order, under any name.
FLAG_OR_RANK = pattern(
    r"(?:yes|no|y|n|true|false|ok|ng|不?可能?|はい|いいえ|あり|[○◯〇×✕✓✔✅❌△]"
    r"|(?:wave |第)?\d ?(?:番目?|st|nd|rd|th)?|first|second|last|先|後|最初|最後)(?:$|[ ,、(])"
)
#: Columns that are known to hold no state.
OTHER_COLUMNS = pattern(
    r"備考|メモ|担当|優先|期限|理由|状況|選択肢|\b(?:notes?|remarks?|comments?|owner|priority|status|due|reason"
    r"|options?)\b"
)
#: A sentence that may give an atom's state.
LIKE_A_ROW = pattern(r"(?:読[みむん]|参照|\bread).*(?:書[きくい]|変[更え]|更新|\bwrit|\bchang|\bupdat)")
STATE_COLUMN_NAMES = r"[読書][むく]状態|reads?|writes?|(?:read|write) state|state (?:read|written)"
CONCLUDING = pattern(r"synthesis|結論|収束|conclusion|convergence|action item")
NOTHING = pattern(
    r"(?:特に|該当|変更|書込み?|書き込み)?(?:なし|無し|ない)|none|nothing|n/a|no (?:changes?|writes?|reads?)"
)
DITTO = pattern(r"同上|〃|ditto|same as above")
THE_LOG_ITSELF = pattern(
    r"(?:本|この|当) ?(?:アンカー|ログ|記録|magi|合議|ファイル|文書)|アンカー|(?:this|the) (?:log|record|anchor)\b"
    r"|this (?:file|document)"
)
#: How an answer that is put off begins. `TODO.md` and `TODO コメント` are things, and 未定義 is another word.
PUT_OFF = pattern(
    r"t\.?b\.?[adc](?![\w/-]|\.\w)|todo(?: ?[:-]|$| (?:fill|later|add|write|decide|あと|後|記入))|未定(?!義)"
    r"|未(?:記[入載]|(?:調査|確認|検討|着手)(?:$| ?[(:。、]))|whatever\b|various things|see later"
    r"|.{0,12}(?:何とも言えない|分からない|わからない|(?:回答|確認|返事)待ち)$|別途.{0,16}(?:定め|決め|検討)"
    r"|.{0,24}(?:追記|記入|記載)予定|まだ.{0,12}(?:ない|ません)$|要記入|(?:あと|後)で|後ほど"
    r"|後日(?:$|記|追|決|確)|追って(?:$|[記決書定確追])"
    r"|(?:検討中|調査中|要確認|要検討|保留|不明|later|pending|unknown)(?:$| ?:)"
    r"|to be (?:determined|decided|filled|confirmed|written|done)|.{0,40}\bfill (?:in|out|me)$"
    r"|(?:空欄|空白|省?略|割愛|未|blank|omitted|fill)$|ここに.{0,8}(?:記|書)|.{0,8}状態を記[入述載]$|要記[載述]"
    r"|left (?:for|to|blank|open)|not yet\b(?!-)|\?+$|\.{3}$|x{3,}$"
    r"|(?:いろいろ|色々|諸々|適宜|その他|various|stuff|things|misc|etc|unclear|undecided|not sure)\.?$"
    r"|.{0,12}(?:時に|後に|てから|たら|ながら|次第)(?:詰め|決め|洗い出す|調べ|埋め|書く|考え|検討す|確定す|分か"
    r"|わか)る?$|.{0,20}(?:\bwill|'ll) (?:know|decide|see|figure)\b"
)
#: State is named by a noun phrase. These are the marks of anything else: a predicate, a particle or an aspect at the
#: end in Japanese, and in English the closed word classes, or a verb at the start.
NO_NOUN_PHRASE = pattern(
    r"(?:[うくぐすつぬぶむるただてでねよかにはもんずへ]|[なたし]い|から|まで|なり|そう|[?…]|次第|しだい|予定|待ち"
    r"|任せ|まかせ|一任|相談|[^集途]中|以降|[時後]|[うくすつる]見込み|つもり|あたり|辺り?|ところ|など|全般|一式"
    r"|省略|割愛|保留|先送り|後回し|持ち越し|参照)$|^(?:(?:未(?![収払読納来])|要(?![件求約素員領旨点]))[^ の]{1,4}$"
    r"|[そあ][のれ]|何|なに|なん|どれ|どこ|たぶん|多分"
    r"|おそらく|随時|適宜|必要に|後述|別紙|別途|今後|次回)|[未要](?:定|確定|確認|決|調整|整理|把握|調査)$|不[明詳]$"
    r"|\b(?:we|i|you|they|it(?:'s| depends)|is|are|be|will|shall|may|might|can|could|should|not|yet|later|soon|once"
    r"|when|until|if|wh(?:at|ich|o)(?:ever)?|(?:some|any|every)(?:thing|one|body|where)|maybe|perhaps|probably"
    r"|eventually|during|as (?:needed|required|appropriate)|tb[adc]|unsure|unknown|undetermined|idk|dunno"
    r"|no (?:idea|clue))(?![\w./-])|n't|'ll|^(?:see|ask|depends?|depending|to|up to|after|still|awaiting|waiting"
    r"|pending|under|too|hard to|need(?:s)? (?:to|more)|the usual|a (?:few|bunch|lot)|lots|various|several|misc"
    r"|\w+ed (?:to|in|at|by|for|on)) |^(?:open|wip|deferred|varies|placeholder|depends)$|\b(?:stuff|things)$"
)
#: A sentence that names state all the same.
NAMES_STATE = pattern(
    r"^[^、]+[をに](?:読む|書く|(?:参照|更新|変更|追加|作成|削除)(?:する)?)$|^(?:何も)?(?:読ま|書か|変え|変更し)ない$"
    r"|^nothing\b"
)
CONCLUSION_OF = (
    r"(?:conclusions?|results?|decisions?|outcomes?) (?:of|from) ",
    r" ?(?:の ?)?(?:結論|結果|決定)|'?s? (?:conclusion|result)",
)
ELSEWHERE = pattern(r"前回|前々回|別の?|過去|previous|earlier|another|\.md|\d{4}-\d\d|adr")
ABSENT = pattern(r"存在しない|不在|未作成|新規|新設|削除済|does not exist|absent|missing|\bnew\b|removed|deleted")
PARALLEL = r"並列|独立|並行"
PARALLEL_ENGLISH = r"parallel|independent|concurrent"
CLAIM_END = pattern(r"。|[.;] |ため|ので|が、|, (?:but|so|while|then) ")
#: Each way to call atoms parallel. `{ids}` are the atoms, and `{others}` those that they are set against.
CLAIMS = (
    rf"^(?i:{PARALLEL}|{PARALLEL_ENGLISH})(?:実行)?(?:可能?)?: ?{{ids}}(?P<others>)(?: ?\(.*)?$",
    rf"{{ids}} ?(?:は|が|も|を|:)(?: ?{{others}} ?(?:と|から)は?)?[^A-Z、,→]{{0,16}}?(?:{PARALLEL}).{{0,16}}",
    rf"{{ids}} (?:are|is|can|may|runs?)\b[^A-Z、,→]{{0,24}}?(?:{PARALLEL_ENGLISH})\w*"
    r"(?: (?:of|with|to|from) {others})?",
)
NO_CLAIM = pattern(r"ない|なく|不可|ず|ません|不能|禁止|否|か$|\?|\b(?:not|never|cannot)\b|n't")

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
VOICE = pattern("|".join(VOICE_NAMES))
#: After a voice's name.
ONLY_A_MENTION = r"の(?!結論は)|[もとをにへやで・/&+,.、。']|and\b|or\b"
#: Ordinary words too, so they name a voice only as a label.
OLD_VOICE_NAMES = ("affirmative", "critical", "mediator")
AFTER_A_SPEAKER_IN_A_HEADING = r"\(|の|結論|conclu|[—–/:-]"

# Headings
ORDINAL = pattern(
    r"第? ?(?:\d{1,2}|[一二三四]) ?(?:巡目|回目|度目|ラウンド目)|第 ?(?:\d{1,2}|[一二三四]) ?(?:回|巡|ラウンド)"
    r"|(?:round|ラウンド|attempt) ?(?:\d{1,2}|one|two|three)|初回"
    r"|\b(?:1st|2nd|3rd|[45]th|first|second|third)\b(?: round| run| pass)?"
)
ORDINAL_WORDS = {1: "一|初|first|one", 2: "二|second|two", 3: "三|third|three", 4: "四"}
_SUBTITLE = r"(?: ?[—–―:/,-].*)?"
RE_MAGI = r"再 ?-?magi|\bre[ -]?magi"
OPT_OUT = pattern(r"opt(?:ed)?[ -]?out|オプトアウト")
PROBE_HEADING = pattern(
    rf"(?:(?:{RE_MAGI}) ?後の)? ?(?:\[?gabriel\]?|(?=probe ?の? ?(?:結果|result|recap))) ?"
    r"(?:(?:の|による|'s|adversarial|independent|敵対的?|独立|再|re-?) ?){0,3}(?P<probe>probe|プローブ|verification"
    r"|verify|検証)? ?#?(?P<number>\d{1,2})? ?の? ?(?:実施|実行)?(?:記録)?(?P<result>結果|要約|サマリー?|まとめ"
    rf"|results?|summary|recap)?{_SUBTITLE}"
)
ROUND_HEADING = pattern(
    rf"(?:{RE_MAGI}|再(?:審議|合議|議論|討議)|やり直し|re-?deliberation|re-?debate)(?: ?\d? ?(?:ラウンド|round)? ?\d?)"
    rf"(?: ?の?(?:実施|実行|記録|合議|議論))?{_SUBTITLE}"
)
OPT_OUT_HEADING = pattern(
    rf"(?:gabriel ?(?:probe)? ?の? ?)?(?:probe )?(?:{OPT_OUT.pattern})(?: ?の?(?:記録|宣言|試行|record"
    rf"|attempt))?{_SUBTITLE}"
)
RERUN = pattern(
    r"再実行|再検証|追加[でのに]? ?(?:検証|probe|実行)|(?:earlier|additional|extra|later) (?:gabriel )?(?:run|probe)"
    r"|再 ?probe|再度|もう一度|[2-4二三] ?[回度巡]目の?|前にも|[見せげい]直し|retried|on (?:the |a )?retry"
    r"|\bre-?(?:r[au]n|probed?)\b|\bagain\b|(?:second|third) (?:probe|run|time)"
)
#: Beside gabriel's name, these tell of a run beyond those recorded, however many they are.
ONE_MORE = pattern(
    r"もう[一1]|念のため|改めて|あらためて|追加で|別途|ついでに|こっそり|実は|事前に|(?:後|あと)(?:で|から)|その後"
    r"|後日|翌|gabriel ?にも|[3-9三四] ?[回度巡]目|セカンド|\b(?:another|once more|one more|also|later|earlier"
    r"|afterwards?|beforehand|extra|additional|separate(?:ly)?|third|twice|second opinion|follow-up|dry run"
    r"|subsequent(?:ly)?|next (?:day|morning))\b"
)
#: The grammar of something that has happened.
PAST = pattern(
    r"[っしいれえけめせきみりて得見]た|んだ|済|とのこと|\b(?:\w{2,}[^e\W]ed|agreed|wrote|let|ran|gave|came|said|got"
    r"|had|took|saw|went|found|put|sent)\b"
)
#: The same as a main verb. Before a noun it only describes that: 承認した注文.
TOLD_AS_PAST = pattern(rf"(?:{PAST.pattern})(?!(?!結果|上|後|旨)[一-龠ァ-ン])")
GABRIEL_SAYS = pattern(
    r"\[?gabriel(?:\]|:| ?[はが]| ?の?(?:判定|返|結果|回答|出力|応答)|'s (?:verdict|reply|answer|output)"
    r"| (?!is\b|was not|in\b)[a-z])"
)
THE_VERIFIER = pattern(
    r"gabriel(?![-_.]metrics|\.md)|ガブリエル|検証[者役]|\bverifier\b|\bre-?prob|再 ?(?:probe|プローブ)"
)
ABOUT_A_PROBE = pattern(
    r"gabriel|probe|プローブ|再実行|再検証|独立(?:した)?(?:検証|チェック)|independent (?:check|review|verif)"
    r"|\bre-?r[au]n\b|verifier"
)
#: The protocol numbers its steps, so the number alone tells the probe and the synthesis.
STEP = pattern(r"(?i)(?:step|ステップ|手順) ?([45])(?![\d.])(?!.*(?:reflection|リフレクション))")
BEFORE_THE_PROBE = pattern(
    r"(?:probe|プローブ|検証|gabriel) ?(?:実施|実行)?の? ?直?前(?!提|回)|before (?:the )?(?:gabriel|probe)|pre-probe"
)
SYNTHESIS = pattern(r"synthesis|統合結論|^(?:aot ?)?[統総]合(?:判断|と結論)?(?: ?\(|$)")
FINAL_CONCLUSION = r"最終(?:的な)?(?:結論|決定|判断)|final (?:conclusion|decision|call|answer)"
CONCLUSION = r"結論|決定(?:事項)?|conclusion|decision"
#: Sections in which the voices are listed or look back, and debate nothing.
ASIDES = pattern(
    r"reflection|リフレクション|振り返り|付録|参加者|出席|メタ情報|action items?|appendix|participants|retrospective"
)
PROBE_PARTS = pattern(r"reasoning|判定理由|理由|指摘|併記|警告|gabriel|\[|メトリクス|metrics|findings|notice")
REASONING_HEADING = pattern(r"reasoning|判定理由|理由|根拠|findings")
NOT_RUN = pattern(
    r"(?:実施|実行|起動|適用|開催)(?:は|を)?(?:しない|せず|しません|していない|しなかった|なし|でき)"
    r"|(?:行わ|開か)(?:ない|ず|なかった)|未実施|省略|スキップ|不要|見送|中止|該当なし|存在しない|対象外|廃止|^なし"
    r"|\bn/a\b|^none\b|\bskip|\bomitted|\bwaived|\bcancell?ed|(?:\bnot|n't|never) (?:yet |been |be )?(?:run|performed"
    r"|invoked|needed|required|applicable|held|hold|done|convened?|carried)"
    r"|^no (?:further |second )?(?:re-?magi|round)|abolished"
)

#: Under a round's heading, a line with none of these, and no voice or atom, is about something else.
REVISION = pattern(
    r"改[め訂定]|変[更え]|見直|採[用るら]|決[めまるし定]|案|修正|指摘|こととした|合意|三者|gabriel"
    r"|\b(?:revis|chang|decid|adopt|agree|conclu|switch|settl)|\b(?:instead|now)\b"
)

#: With no turn of a voice, these leave it open whether the round was held.
NO_NEW_ROUND = pattern(
    r"のまま|と同じ|予定|次回|形式的|\b(?:same as|planned|scheduled|tomorrow|unnecessary|pro forma)\b"
)

# A probe's fields
FIELD_LABELS = {
    "verdict": r"verdict|判定(?:結果)?|評決",
    "severity": r"severity|重大度|深刻度|重要度",
    "recommended_action": r"recommended[_ -]action|recommend(?:ation|ed|s|ing)|推奨(?:アクション|対応|行動|処理)?",
    "confidence": r"conf(?:idence)?|確信度|信頼度",
    "affected_atoms": (
        r"affect(?:ed|ing|s)(?:[_ -]atoms?)?|atoms? affected|(?:影響(?:を受ける|する)?|対象) ?(?:atoms?|アトム)"
    ),
    "reasoning": r"reasoning|判定理由|理由|根拠|rationale",
    "handling": (
        r"(?:暫定|分岐)?処理(?:内容|結果)?|分岐|対応|処置|対処|措置|扱い|handling|action(?: taken)?|dispatch"
        r"|disposition|resolved[_ ]action|outcome|branch(?: taken)?|resolution"
    ),
}
#: It labels the affected atoms only if ids follow.
TARGET_LABEL = pattern(r"対象|影響(?:範囲)?|該当|targets?|\batoms(?= ?[=:])")
#: Between a label and its value in a sentence.
COPULA = r"は|が|is|was|of|were|are"
BEFORE_A_FIELD = r"(?:結果|出力|result|output|gabriel) ?: ?|gabriel ?(?:の|'s)? ?"
UNSTATED = r"[-—–―]+|n/a|null|none|なし|該当なし|不明|未記載|未取得|未実施|省略|skipped|opt-out|not run"
NO_ATOMS = rf"{NOTHING.pattern}|空|empty|0 ?件?|[-—–―]+"
UNCOUNTABLE = r"全|すべて|(?i:\ball\b)|ほか|他|など"
ATOM_JOINERS = r"と |and |& |\+ |および "
#: A sentence with one of these quotes the verdict table, or tells of another log.
NO_RESULT = pattern(
    r"&|場合|なら|れば|たら(?!.*(?:た|とのこと)\)?$)|まで|前回の|別の|\b(?:if|when(?! (?:we )?\w+ed\b)|unless|until"
    r"|would|should|previous log|another (?:log|magi|session))\b|起動(?:しな|せず)"
    r"|\bnot (?:run|invoked|confirmed|refuted)|\bconfirmed (?:that|by (?!gabriel))"
)
#: After a verdict, gabriel's grounds start here. Their ifs and nots say nothing of the verdict.
GROUNDS = pattern(r": | ?[—―]| - |\b(?:because|since|saying|noting|on the grounds)\b")
#: Before "confirmed": a subject that is neither gabriel nor its verdict.
SOMEONE_ELSE = pattern(
    r"^(?!.*\b(?:gabriel|probe|verifier|verdict|result|conclusion|it|back|returned)\b)[\x20-\x7e]*[a-z] $"
)
#: Beside gabriel's name, these may tell of a result in words that are not the contract's.
LIKE_A_RESULT = pattern(
    r"反証|支持|判定|結果|返[っしりさ]|通[っ過]|問題|合格|異議|見立て|所見|確信|0\.\d"
    r"|\b(?:verdict|result|refut|confirm|inconclusive|uph[eo]ld|found|returned|pass|object|agree|back|answer|repl"
    r"|said|approv|reject|endors)"
)
HANDLING_HEADING = pattern(
    r"(?:verdict ?別)?(?:分岐)?(?:処理|分岐)|対応$|handling|dispatch|disposition|action(?: taken)?$"
)
#: What marks a paragraph as the handling. 処理 must start the sentence: 「キューの処理は…」 is about something else.
DISPATCH = pattern(r"(?:分岐|(?:^|。)処理)は|^[→⇒]")
FAILURES = {
    "timeout": (
        r"time[ -]?out|timed out|タイムアウト|時間切れ|無応答|応答[がは]?(?:なし|ない|なかった)"
        r"|\bno (?:reply|response|answer) (?:with)?in\b|秒を?超[過え]"
    ),
    "format_error": (
        r"format[_ -]?error|フォーマット(?:不備|エラー)|形式不備|malformed|(?:invalid|not valid|broken) json"
        r"|unpars\w+|json ?(?:として|が)(?:読めな|壊れ)"
    ),
}
#: With a word for gabriel's answer, these tell of one that the table does not let count.
THE_ANSWER = pattern(
    r"format_error|フォーマット不備|gabriel|probe|json"
    r"|出力|応答|返[答却事っ]|回答|\b(?:answer|output|reply|response|came back|returned)"
)
UNUSABLE = pattern(
    rf"{FAILURES['format_error']}|(?:フィールド|項目|キー|affected_atoms|confidence|reasoning)[^。]{{0,24}}(?:欠[け落損]|抜け)"
    r"|\b(?:missing|lack\w+|without) (?:\S+ ){0,3}(?:fields?|keys?|affected_atoms)\b|\b(?:fields?|keys?) w\w+ missing"
)
SECONDS = pattern(r"(?<![\d.,])(\d{3,4}) ?(?:秒|s\b|sec)")
FAILURE_NOTE = r"注記|note"
AS_INCONCLUSIVE = pattern(r"inconclusive ?(?:として|扱い)|as inconclusive")
WITHIN_TIME = pattern(
    r"\b(?:within|under|below|before)\b[^,;.]{0,20}time|(?:タイムアウト|time[ -]?out)[ (:]*(?:上限|目安|limit"
    r"|of)?[ (の]*(?:\d+ ?(?:秒|s|sec|seconds)\)? ?)?(?:以内|未満|内|false)"
)

# What was done after a probe
_POINT = r"(?:finding|point|warning|objection|concern|refutation|caveat|remark)s?"
THE_POINT = pattern(
    rf"指摘|意見|参考|注意|コメント|\bfyi\b|\bnotes?\b|gabriel's|警告|懸念|反証|\b{_POINT}\b"
    r"|併記|ラベル|⚠|annotat|\b(?:label|flag)"
)
#: What a probe with no answer leaves beside the conclusion.
THE_NOTE = pattern(r"注記|旨|不明|未検証|タイムアウト|不備|inconclusive|time[ -]?out|format|unverified|\bnote\b")
#: These words can accuse a log of taking their branch. On hold is an escalation too.
OUTCOME_WORDS = {
    "escalate": r"エスカレーション|エスカレート|escalat(?:e[sd]?|ion|ing)\b",
    "re-magi": RE_MAGI,
    "annotate": r"併記|警告ラベル|annotat(?:e[sd]?|ion|ing)\b|warning label",
    "record": (
        r"(?:記録|メモ|書き留める)(?:する|した|を行う)?(?:のみ|だけ|に(?:留|とど|止)め)"
        r"|\b(?:record|log|note)(?:e?d|ged)?(?:[ -](?:it|the \w{1,12}))?[ -]only"
        r"|\b(?:only|merely|just) record(?:ed)?|for the record only"
    ),
    "finalise": r"確定|finali[sz](?:e[sd]?|ation|ing)\b|\b(?:is|are|as|now|made|becomes) final\b|inconclusive ?の?注記",
}
#: These can agree with the table, and never accuse.
LOOSE_WORDS = {
    "escalate": (
        r"(?:人間|ユーザー?|l1)[^、。]{0,12}(?:委ね|仰|上げ|待)|\b(?:hand|refer|pass|sen[dt])\w* .{0,24}\b(?:user"
        r"|human|l1)\b"
    ),
    "re-magi": (
        r"結論[をは]?(?:破棄|撤回|取り下げ)|再(?:審議|合議|議論|討議|検討)|もう ?[1一] ?(?:ラウンド|巡|度)|やり直"
        r"|再度[^、。]{0,8}(?:議論|合議)|もう一周|\bre(?:convene|-?r[au]n the)|し直|差し?戻"
        r"|(?:step ?1|divergence) ?[にへ]戻|(?:second|another|further|one more|new) round"
        r"|back to (?:step 1|divergence)|\bre-?(?:debat|deliberat|open|do)\w*|debate.{0,24} again"
        r"|discard\w* the (?:\w+ )?conclusion|conclusion (?:is |was )?discarded"
    ),
    "annotate": (
        r"付記|注記|追記|添え|添付|書き[加足]|警告(?:付き|を付)|\b(?:append|attach)\w*"
        r"|with (?:the|a|this) (?:warning|caveat)|alongside|next to|beside"
    ),
    "record": r"記録|メモ|\b(?:record|logg?|note?)(?:ed)?\b(?<!not)|変更しない|不変|unchanged",
    "finalise": (
        rf"{AS_INCONCLUSIVE.pattern}"
        r"|どおり|通り|補強|reinforc|unverified|維持|採用|\b(?:stands?|kept|approved|confirmed|adopt(?:ed)?|accept(?:ed)?|upheld"
        r"|go(?:es)? ahead)\b"
    ),
}
#: Beside these, a loose word may be taken back.
RESERVATION = pattern(r"が、|ただし|しかし|ものの|ず|別|\b(?:but|however|anyway|instead|elsewhere|if|unless|until)\b")
#: This fits finalising, unless it is how an annotation or a record goes on.
PROCEEDS = pattern(r"進む|進め|\bproceed")
#: A clause with one of these gives the ground for a branch, and tells of no deed.
NO_DEED = pattern(r"refuted|inconclusive|critical|abort|severity|verdict|軽微|\bminor\b")
#: So does a clause of cause.
A_CAUSE = pattern(r"[^、。]{0,80}(?:ので|ため|から、|につき)|\b(?:because|since|as) [^,;.]*|[^,;.]{0,80},? so\b")
DISMISSAL = pattern(
    r"(?:指摘|警告)[^、。]{0,8}(?:却下|無視|棄却|退け|黙殺|取り合わ)"
    rf"|\b(?:ignor|dismiss|disregard|overrul|reject)\w* (?:\S+ ){{0,2}}{_POINT}"
    rf"|{_POINT} (?:\w+ )?(?:ignor|dismiss|disregard|overrul|reject)ed"
)
_CHANGES = r"差し?替|変更|変え|改め|改訂|修正|覆[しす]|撤回|取り下げ|破棄|書き[換直]|置き換|切り替|見直[しす]|やめ"
_CHANGED = r"(?:chang|revis|revers|replac|rewr|overturn|withdr|discard|thr[eo]w|drop|switch|amend|scrap|abandon)\w*"
_THE_DECISION = r"(?:conclusion|decision|ruling|call)s?"
#: The conclusion does not stand as it was probed.
REVISED = pattern(
    rf"(?:(?:結論|判断|決定|方針)[をは]|\b[a-z]\d ?を)(?:[^。、を]{{0,24}}[にへ])?(?:{_CHANGES})"
    rf"|(?:指摘|gabriel ?)[^。]{{0,4}}(?:容れ|受け|従[いっ]|踏まえ|反映|合わせ|[どと]おり)[^。]{{0,40}}?(?:{_CHANGES})"
    rf"|\b{_CHANGED} (?:\S+ ){{0,2}}(?:{_THE_DECISION}|[a-z]\d)\b"
    rf"|\b(?:{_THE_DECISION}|[a-z]\d) (?:is|was|are|were|ha\w+ been) (?:\w+ )?{_CHANGED}"
    rf"|(?:because of|light of|following|given|response to|acting on|per) (?:gabriel|th\w+ (?:{_POINT}|note))"
    rf"[^.;]{{0,40}}?\b{_CHANGED}"
)
#: A notice with one of these only advises.
ADVICE = pattern(r"べき|必要|望まし|推奨|[とば](?:よい|良い)|\b(?:should|must|needs?|consider|recommend)")
CLAUSES = {"ac-w-c-5": "re-magi", "ac-w-c-6": "annotate", "ac-w-c-7": "escalate"}
#: A re-MAGI that was run, and one that is only to be.
WAS_RUN = pattern(
    r"(?:実施|実行)(?:した|済|しました)|行った|行いました|\b(?:ran|(?:was|been) (?:run|held)|held|done|performed"
    r"|completed)\b"
)
IS_TO_RUN = pattern(r"実施|実行|行う|\brun\b")

# How a word is meant
CLAUSE_END = pattern(
    r"[。、,;/→()]|\. | [—–-] |して(?![いはおな])|ので|ため|つつ|\b(?:and|but|so|then|because|while)\b"
)
_OTHER_BRANCH = rf"{RE_MAGI}|エスカレーション|保留|併記|警告ラベル"
#: Right after the word, past what may stand between: 再 MAGI [1 ラウンド][は][実施][し]ない.
DENIED_AFTER = pattern(
    rf"[:=]?(?:(?:や|も|および|及び|または|・) ?(?:人間)?(?:{_OTHER_BRANCH})|[ 」「はをもにへのとがしされてい]"
    r"|\d ?(?:ラウンド|回)|で(?!は?な)|する|こと|行[わうっ]?|戻ら|要ら|いら|す?べき|事項|指摘|なら|あり|至ら|進ま"
    r"|当たら|付け|でき|得|今回|特に|あえて|まだ|一切|実施|実行|必要|発動|要求|要さ?|指示|対象|到達|達|該当|扱い|適用"
    r"|開始|起動|発生|超過|即時|条件|経路|付与){0,14}?(?:0 ?回|なし|無し|ない|無い|なく|なかった|ません|せず|ず"
    r"|不要|では?な|じゃな|見送|省略|省[くいき]|スキップ|回避|対象外|不可|禁止|解除|未(?:到達|達|実施)|[非不]該当)"
    r"|[をは]?(?:外[しす]|削[除りる]|消[しす]|忘れ|漏れ|取りやめ|取り消)"
    r"|(?: (?:is|was|are|were|will|has|have|been|round|therefore)){0,3} (?:not(?! only)|unnecessary|unneeded"
    r"|skipped|avoided|omitted|waived|lifted|removed|forgotten|(?:is|was|wo|has)n't)\b|: ?(?:no|none)\b"
)
DENIED_BEFORE = pattern(
    r"(?:\b(?:no|not|zero|nothing|never|without|instead of|rather than|skip(?:ped|ping)?|omit(?:ted)?|avoid(?:ed)?"
    r"|neither|nor|cannot|declined?|refused?)\b|n't)(?: (?:an?|the|be|been|being|to|any|need|needs|for|run|running"
    r"|hold|do|put|further|second|another|human|or|yet|longer|add|adding|re-?magi|escalation|annotation|it"
    r"|one))*[ \"]*$|[未非不]$"
    r"|\b(?:(?:drop(?:ped)?|removed?|strip(?:ped)?|(?:leave|left) (?:out|off)) the|forgot (?:the|to)) $"
)
NEGATIVE = pattern(r"ない|なく|なかった|なし|ません|せず|ず[に、]|不要|\b(?:no|not|never|without|nothing|nobody)\b|n't")
#: The word is the subject, and what is said of it is unknown: 併記は過剰.
COMMENTED_ON = pattern(
    r" ?(?:(?:は|については)(?! ?(?:実施|行|する|済))|の(?! ?(?:上|うえ|み|まま|扱い|状態|ため|注記|実施))"
    r"|を(?:検討|考え|避け|やめ)|したかった|(?:する)?(?:予定|つもり))| (?:is|was|seems|seemed|felt|would) (?!run|held"
    r"|added|attached|due|required|done)| (?:dropped|deferred|postponed|only (?:after|once|when|if))"
    r"|: ?(?:tbd|todo|later)"
)
CONDITION = pattern(
    r"場合|なら(?!な|ず)|れば|たら|後日|次[はも回]|\b(?:if|unless|should|would|could|considered|too|no reason)\b"
)
#: The word names a topic or gabriel's advice, and no deed: 再 MAGI 上限, after the re-MAGI.
TOPIC_AFTER = pattern(
    r"(?<=magi) ?(?:で(?!は?な)|により|(?:fixed|resolved|addressed)\b)"
    r"| ?(?:の ?(?:結論|結果)|の? ?(?:上限|後|前|カウンタ|回数|要否|推奨|を推奨|済み? ?の|でも|を経)|'s\b|limit|cap\b"
    r"|count|budget)"
)
TOPIC_BEFORE = pattern(
    r"(?:recommend(?:ed|s|ation)?(?:[_ ]action)?|推奨(?:アクション)?|優先順位|>(?: ?\w+ ?[+&])?"
    r"|after(?: the| a| one)?) ?"
    r"(?:[:=はがの]|is|was)? ?$"
)

# After an escalation
_PERSON = r"(?:ユーザー?|利用者|人間|l1(?: ?統括)?|オーナー|責任者)"
_SOMEONE = r"(?:(?:the )?user|(?:a |the )?human|l1|the owner)"
HOLD = pattern(
    r"棚上げ|凍結|ペンディング|保留(?!中?の(?!結論|まま|扱い|状態)|事項|して(?:いた|いる)[^。、 ]"
    r"|され(?:た|ている)[^。、 ]|中?[ァ-ン])|on hold|on-hold(?! [a-z])|\bas held\b|未確定(?!の|事)"
    r"|(?:\bis|\bwas|\bbe|remains?|stays?|conclusion|decision|^|:) ?(?:suspended|paused|withheld|parked|shelved"
    r"|frozen|undecided|deferred|(?<!conclusion )(?<!decision )held|pending"
    r"|hold)\b(?! (?!(?:for|pending|until|and|but|while|an?|the|user|human|l1|ruling)\b)\w)"
    r"|\bheld (?:for|pending|until)|\bh[eo]ld (?:the (?:\w+ )?(?:conclusion|decision)|it\b)"
    r"|結論[はを]?(?:確定|出さ)(?:しない|せず|していない|ない|ず)"
    r"|\bno (?:final (?:conclusion|decision)|decision (?:is|has been) (?:made|taken))|\bnot (?:yet )?final\b"
    r"|^no (?:decision|conclusion)(?: yet)?(?=$|[.;])"
)
#: What a hold must be said of, if it has a subject.
THE_CONCLUSION = pattern(
    r"結論|判断|決定|裁定|採否|合議|議題|これ|本件|ステータス|^(?:状[態況]|処理|対応|扱い)は?$"
    r"|(?:以上|上記|現在|現時点|まで)で?[はを]?$|\b(?:magi|caspar|conclusions?|decisions?|everything|status|state"
    r"|synthesis|outcome|matter|handling|action|[a-z]\d)\b|\b(?:it|this)(?: is| was| stays| remains)? ?$"
)
HAS_A_SUBJECT = pattern(
    r"[^ ] ?[はを]|\w \b(?:is|are|was|were|remains?|stays?)\b|\b(?:put|puts|keep|kept|place)s? (?!on\b)\w"
)
STATUS_LABEL = pattern(r"ステータス|状態|状況|status|state")
WAITS_FOR_A_PERSON = pattern(
    rf"(?:{_PERSON}|裁定|判断)[^、。]{{0,12}}(?:待ち(?!せず)|待つ|待って(?!いられ)|仰ぐ)"
    rf"|\b(?:await\w*|waiting (?:for|on)|pending|until) .{{0,16}}(?:{_SOMEONE}|ruling)"
)
#: A sentence that ends by concluding, under whatever heading.
CONCLUDES = pattern(
    r"^(?!.*(?:後|から|次第|得て|裁定|after|once)).*(?:で確定(?:する|した)?|最終(?:結論|決定)と(?:する|した)"
    r"|\bis (?:now )?(?:final|adopted))[。.]?$"
)
#: After a hold, these may undo it.
GOES_ON = pattern(
    r"(?<!be )(?:確定し[たて]|(?:採用|着手|実装|適用|リリース|反映)(?:した|済)|進めた|決めた|決定した"
    r"|\b(?:finali[sz]ed|as final|decided (?:to|on)|chose|adopted|shipped|merged|deployed|proceeded"
    r"|went (?:ahead|with)))"
)
#: A sentence that looks to a time or a person still to come. It may be a hold, whatever its verb.
LEFT_OPEN = pattern(
    r"暫定|仮の|参考|まで|待[ちつっ機]|次第|てから|委ね|預け|止め|停止|中断|見合わせ|持ち越|未[決定]|白紙|宙に"
    r"|(?:結論|決定|判断|確定|決め|着手|採用|何も)[^、。]{0,10}(?:ない|なし|ません|ず)"
    r"|\b(?:provisional\w*|tentative\w*|for reference|until|till|unless|yet|a?wait\w*|nothing|none|no(?:body| one)"
    r"|(?:no|not|un) ?(?:been )?(?:conclu|deci|settled|resolved|adopted)\w*|open|up to|rests with|on ice|limbo"
    r"|stop\w*|halt\w*|block\w*)\b"
)
A_PERSON = pattern(rf"{_PERSON}|\b(?:user|human|owner)\b")
#: The same, as one who decides, and not as a user of the product.
A_PERSON_DECIDES = pattern(
    rf"{_PERSON}.{{0,24}}(?:判断|決[めま定]|裁定|委ね|預け|任せ|上げ|戻|回答|返事|指示|確認|相談|次第|承認[待後を])"
    r"|\b(?:l1|human)\b|\b(?:user|owner)(?:'s\b|.{0,24}\b(?:call|decid|rul|answer|say|choo|pick|sign))"
    r"|\b(?:to|with|for|from|ask\w*) the (?:user|owner)\b"
)
#: Somebody who may rule, or somebody's words.
A_PERSON_SPEAKS = pattern(
    rf"(?:{_PERSON}|さん|氏|[部課社]長)(?:\([^()]*\))? ?(?:[がは:]|から|より)|「.+」と"
    r"|\b(?:user|human|owner|l1)(?:'s)?[ :]|(?:wrote|said|replied|answered|says)\b"
)
WENT_AHEAD = pattern(
    r"(?:判断|裁定|回答|承認|返事)[をは]待たず|待っていられな|待てない|without (?:waiting|awaiting)"
    r"|(?:cannot|can't) wait"
)
#: As a heading or a label.
RULING = pattern(
    rf"裁定|裁決|{_PERSON} ?(?:\([^()]*\))? ?(?:の|による|からの)? ?(?:最終)?(?:判断|決定|承認|回答|決裁|指示)"
    rf"|エスカレーション(?:の|後の)?(?:結果|回答)|\bruling\b|{_SOMEONE}(?:'s)? (?:final )?(?:decision|approval|answer"
    r"|response|call)|(?:decision|answer|reply) (?:by|from)|escalation (?:outcome|result)"
)
A_MODEL_RULES = pattern(
    rf"(?:{VOICE.pattern}|gabriel|autonomous|自律)(?: ?の?裁定| ?[がは][^。]{{0,30}}(?:裁定し|と決め|と決定)|'s ruling"
    r"|(?: \w+)? rul(?:es|ed))|\b(?:i|we)(?: \w+)? ruled"
)
A_PERSON_IS_QUOTED = pattern(rf"(?:{_PERSON}|{_SOMEONE}) ?(?:\([^()]*\))? ?(?:: ?[「\"]|「)")
#: As a sentence.
RULING_GIVEN = pattern(
    rf"{_PERSON} ?(?:から|より)[^。]{{0,60}}(?:連絡|返事|返答|了承|許可|指示)(?:があった|が来た|を得た|を受けた)"
    rf"|{_SOMEONE} (?:responded|picked|signed off|came back)|(?:裁定|{_PERSON} ?の?(?:判断|決定|承認))(?:により|に従い"
    r"|に基づ|を受け|を得た|が下[りっ]た?|があった|済)|裁定(?:した|しました)"
    rf"|{_PERSON}[^。]{{0,60}}(?:承認|決定|判断|回答|指示|選択)(?:した|しました|された|があった)(?:$|[:( ])"
    rf"|(?:{_SOMEONE})(?: \([^()]*\))? (?:has |then )?(?:decided|approved|chose|answered|replied)|\bruled\b(?! out)"
    rf"|(?:decided|approved) by {_SOMEONE}|\b(?:per|following) (?:{_SOMEONE}'s |the )(?:ruling|decision of)"
)
#: Between a hold and a conclusion, such a sentence may be a ruling, whoever its subject is.
LIKE_A_RULING = pattern(
    r"(?:承認|了承|許可|決裁|返答|回答|指示|ok)(?:済み?|あり|した|された|を?(?:得|もらっ)た)?$|^(?:承認|決裁)者|^l1 ?:"
    r"|(?:上長|上司|pm|[部課社]長|リー[ダド]ー?|統括).{0,4}(?:判断|決定)"
    r"|\b(?:signed (?:\w+ )?off|approved|overr(?:ode|uled)|green light|go-ahead|told us)\b"
)
#: In a ruling's opening, these may mean that nobody gave it.
PRESUMED = pattern(
    r"不在|代[理行]|みな[しす]|ものとし|事後に|\(仮\)|はず|だろう|(?:返事|連絡|応答)がな"
    rf"|(?:裁定者|decided by|ruled by): ?(?:{VOICE.pattern}|gabriel)"
    r"|\b(?:assum|presum|defaulting|self-approv|timed out|on behalf|by the agent|we expect|(?:user|l1) would)"
)
#: Under a ruling's heading or label: that there is none.
NO_ANSWER = pattern(
    r"^(?:未[^来]|まだ|なし|無し|不要|省略|none|n/a|not yet|pending|outstanding|skipped"
    r"|not (?:given|sought|obtained|received))|待ち|待つ|待って|待たず|仰ぐ|依頼(?:中|した|済)|確認中"
    r"|(?:得|経)(?:ず|ていない|ておらず|られていない)|出ていない|未(?:了|回答|取得|受領)"
    r"|(?:回答|返答|裁定|判断)[はが]?(?:まだ)?な[いし]|\bawait|waiting (?:for|on)|yet to\b|to come\b"
    r"|\bno (?:ruling|answer|decision|reply|response)|(?:not|n't) (?:yet )?(?:ruled|answered|replied|responded"
    r"|decided|been)"
)
#: In that heading or label itself.
ONLY_ASKED = pattern(
    r"待|仰|求め|委ね|必須|必要|を要す|まだ|未|なし|予定|依頼|事項|不要|省略"
    r"|\b(?:await\w*|pending|waiting|need(?:ed|s)?|required|request(?:ed)?|yet|none|no|not|without|skipped)\b"
)

# Opting out
OPT_OUT_LABELS = {
    "reason": r"(?:opt-out ?の?)?(?:理由|reason|rationale|justification|why)",
    "declarer": (
        r"(?:opt-out ?の?)?(?:宣言者|宣言した人|who|declarer|(?:declared|requested|opted out|authori[sz]ed) by)"
    ),
    "date": r"(?:記録|宣言)?(?:日時?|日付)|date(?: recorded)?|recorded(?: at| on)?|declared (?:at|on)|timestamp",
}
#: Under an opt-out's heading, a sentence may give each with no label.
OPT_OUT_IN_A_SENTENCE = {
    "reason": r"(?:ため|ので|理由は|reason|because|since|\bas\b|due to|\w: (?=[a-z]+ [a-z]+ )).*",
    "declarer": (
        r"(?:ユーザー?|利用者|l1(?: ?統括)?) ?(?:\([^()]*\))? ?(?:が|の(?:指示|希望|意向|要望|依頼)|から)"
        r"|(?:the user|l1)(?: \([^()]*\))?(?: \w+ly)? (?:\w+ed|told|said|chose)\b|\b(?!we\b)\w+ (?:asked|told) us\b"
    ),
    "date": r"\d{4}[-/年]\d\d?[-/月]\d\d?",
}
SKIPPED = pattern(rf"{OPT_OUT.pattern}|スキップ|省略|免除|見送|抜き|飛ば|\b(?:skip|waive|omit)")
USER = pattern(r"ユーザ|利用者|(?:the )?user|human|人間")
AN_AGENT = r"gabriel(?! (?!probe|agent|subagent|verifier)[a-z])|\bl[2-9]\b|sub-?agent|サブエージェント|^magi$"
#: L1 may be an agent itself, so these leave it open who declared.
IN_THE_USERS_PLACE = pattern(
    r"エージェント|アシスタント|自分|こちら|筆者|記録者|[実作][装行業]者|ループ|[不離][在席]|代[理行わ]|推[定測]|忖度|見込"
    r"|はず|だろう|みな[しす]|未確認|事後|\b(?:agent|assistant|claude|codex|gemini|copilot|ai|llm|model|bot|loop|runner"
    r"|executor|ci|me|myself|i|self|author|behalf|away|absent|offline|assum\w+|presum\w+|inferred|implied|probably"
    r"|would)\b"
)
AUTONOMOUS = pattern(r"autonomous|自律")
PHASE_LABEL = r"フェーズ|phase"

# The protocol's templates put these in square brackets.
TEMPLATE_TEXT = pattern(
    r"記述|判断(?:内容|\d)|判定理由|の要約|識別子リスト|^任意$|^同上|参照する事実|が変える対象|反映した後|^0\.0-1\.0$"
    r"|^fill in|^記入|^tbd$|^todo|^(?:describe|decision \d|your )|^(?:confirmed|critical|proceed|ユーザー) / "
)
NOTICE = pattern(r"(?i)\[!?(?:(critical|warning|info|abort|note)[^\[\]]{0,20} by gabriel[^\[\]]{0,80}|(note))\\?\]")
#: A notice without its brackets or its "by": a label with gabriel and a severity, in any order. 警告 is the warning.
BARE_NOTICE = pattern(
    r"\[(?:(critical|warning|info|abort)|警告)\](?=:? ?gabriel)"
    r"|(?:^|(?<=[。(])|(?<=\. ))(?=[^:\[]{0,24}gabriel)(?![^:]{0,48}(?:refuted|confirmed))[^:\[]{0,24}?"
    r"(?:(warning|info)\b|警告)[^:]{0,24}:"
)
