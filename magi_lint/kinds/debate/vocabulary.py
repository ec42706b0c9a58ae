"""The words of a debate record, in Japanese and English, as word lists and patterns over lower-case plain text."""

from magi_lint.base.pattern import pattern

TRAJECTORY = pattern(r"議論の軌跡|debate trajectory")
ROUND = pattern(r"[【\[]?(?:ラウンド|round|r) ?([123])(?![\d不]| ?の|(?<=r\d)-[a-z])|第 ?([123]) ?(?:ラウンド|巡|回)")
PARTS = {
    "disputes": r"(?:主な|残る)?争点|(?:key |main )?(?:points? of (?:dispute|contention)|dispute[sd])",
    "judgment": r"最終判断|最終結論|final (?:judge?ment|decision|verdict)|judge?ment$|verdict$",
    "rationale": r"判断の?(?:根拠|理由)|rationale|reasoning$",
}
#: Whole headings that stand for a part only after the rounds, and when it has no plainer heading.
LOOSE_PARTS = {
    "disputes": r".{0,8}(?:争点|論点|対立点)(?:の整理)?",
    "judgment": r".{1,12}(?:最終判断|最終結論)|結論|conclusion",
    "rationale": r"根拠|理由|reasons?",
}
#: Headings and labels within a round that are nobody's entry.
ASIDES = pattern(
    r"まとめ|要約|補足|注記|備考|総括|小括|出典|参考|summary|notes?$|sources|overview|references"
    r"|(?:理由|結論|根拠|主張|reasons?|conclusion|claim)$|[^a-z:]{0,12}(?:合意点|共通点|相違点|一致点|まとめ|一覧|比較)$"
)
NAME_COLUMN = pattern(r"参加者|批評者|モデル|名前|ai|participant|critic|model|name")
CRITIQUE = pattern(
    r"(?i) ?(?:の|による|からの)批評.*|'s? critiques?.*| critiques?\b.*| ?(?:の回答|の防御|の最終見解|'s (?:answer"
    r"|defen[cs]e))|^critique (?:by|from) "
)
STANCE = pattern(r"(?<![a-z])(?:partial(?:ly)?[ _-]?revised?|revised?|defend(?:ed)?)(?![a-z])")
STANCE_LABEL = pattern(r"(?:最終|final )?(?:stance|スタンス|立場)")
ABSENT = pattern(r"不在|欠席|不参加|参加不可|\babsent\b")
_NO_ANSWER = r"(?:回答|応答|参加|批評)[はがを]?(?:な[しいか]|でき|せず|し(?:てい)?な|不可|得られ)"
#: These mark an absence wherever they stand in a short note.
ABSENCE_MARK = pattern(r"(?:r|ラウンド) ?1 ?(?:は|では)?不在|批評専任|(?:r ?3|ラウンド ?3|防御).{0,3}対象(?:外|なし)")
_AS_A_TOPIC = r"(?!時|率|値|処理|設計|ハンドリング|した場合)"
FAILURE = pattern(
    rf"{ABSENT.pattern}|(?:タイムアウト|失敗|エラー){_AS_A_TOPIC}|無応答|応答(?:なし|せず|がな)|脱落|レート制限|回答(?:でき|なし)"
    r"|rate limit|time[d ]?-? ?out|no response|\bfail(?:ed|s|ures?|ing)?\b"
    r"|unavailable|dropped out|did not respond"
)
#: A failure that is given as the reason for an absence.
EXCUSE = pattern(rf"(?:{FAILURE.pattern}).{{0,3}}(?:のため|により).{{0,6}}(?:{ABSENT.pattern}|{_NO_ANSWER})")
#: A text that only agrees, or is empty.
AGREEMENT = pattern(
    r"(?:確かに|たしかに|その通り|そのとおり|おっしゃる(?:通り|とおり)|ご?指摘の?(?:通り|とおり)|同意|なるほど|了解|修正|はい|と思います|と思う|です|ですね|だ|する|します|ね"
    r"|indeed|agreed?|i|you|are|you're|that|that's|is|right|true|good|fair|point|exactly|yes"
    r'|[ 、。,.!「」"]){0,20}'
)
UNVERIFIED = pattern(r"[\[【(](?:未検証|unverified)[\]】)]")
ALIAS = pattern(r"(?<![Uu]ser )(?:[Aa]gent|エージェント) ?[A-D](?![A-Za-z0-9])")
#: An entry that is only a note of absence starts so; an answer may well speak of absent things.
NOTE_START = pattern(
    r"(?:r ?1|ラウンド ?1|round 1)? ?(?:は|では)?(?:不在|欠席|不参加|absent)(?:$|[(。.:;,、—]| [(—-]| (?:from"
    r"|in|after)\b|のため|につき)"
)
#: What may follow a name in a line on a failure, when the line is about that participant's answer.
ABOUT_THE_ANSWER = ("の案", "の回答は", "の主張", "の提案", "'s ")
#: In the heading of a critique, they say whom it is of.
CRITIQUE_TARGET_MARKS = ("→", "->", "へ", " of ", " on ")
#: It contains the name of a stance, but is not one.
FALSE_STANCE = "partial defend"
#: A line with one of these is about the blind judgment, so it may name the aliases.
ANONYMITY = ("匿名", "anonym")
DATE_LABELS = ("date", "日付")

# These are matched against the text as it is written.
MAY_DEBATE = pattern(r"軌跡|rajectory|RAJECTORY|ラウンド|[Rr]ound|ROUND|R[1１]")
ANY_STANCE = pattern(r"\b(?:DEFEND|REVISE)\b|(?i:(?:stance\W{1,6}|[:：] ?)(?:defend|revise|partial))")
TEMPLATE_TEXT = pattern(r"\[(?:参加者名|要約|他3者への批評要約|技術的争点を列挙|最終回答|採用した議論とその理由)\]")

#: The six parts in their order, as a message names them.
TITLES = {
    "1": "ラウンド1 (Round 1)",
    "2": "ラウンド2 (Round 2)",
    "3": "ラウンド3 (Round 3)",
    "disputes": "争点 (Points of dispute)",
    "judgment": "最終判断 (Final judgment)",
    "rationale": "判断根拠 (Rationale)",
}
