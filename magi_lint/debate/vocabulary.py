"""The words of a debate record, in Japanese and English, as alternations over lower-case plain text."""

TRAJECTORY = r"議論の軌跡|debate trajectory"
ROUND = r"(?:ラウンド|round|r) ?([123])(?![\d不]| ?の)|第 ?([123]) ?(?:ラウンド|巡|回)"
PARTS = {
    "disputes": r"(?:主な|残る)?争点|(?:key |main )?(?:points? of (?:dispute|contention)|dispute[sd])",
    "judgment": r"最終判断|最終結論|final (?:judge?ment|decision|verdict)|judge?ment$|verdict$",
    "rationale": r"判断の?(?:根拠|理由)|rationale|reasoning$",
}
#: Headings within a round that are nobody's entry.
ASIDES = r"まとめ|要約|補足|注記|備考|総括|小括|出典|summary|notes?$|sources|overview"
CRITIQUE = (
    r" ?(?:の|による|からの)批評.*|'s? critiques?.*| critiques?\b.*| ?(?:の回答|の防御|の最終見解|'s (?:answer"
    r"|defen[cs]e))|^critique (?:by|from) "
)
STANCE = r"partial(?:ly)?[ _-]?revised?|revised?|defend(?:ed)?"
STANCE_LABEL = r"stance|スタンス|立場"
ABSENT = r"不在|欠席|不参加|\babsent\b"
FAILURE = (
    rf"{ABSENT}|タイムアウト|無応答|応答(?:なし|せず|がな)|失敗|脱落|レート制限|回答(?:でき|なし)|rate limit"
    r"|エラー|time[d ]?-? ?out|no response|\bfail"
    r"|unavailable|dropped out|did not respond"
)
AGREEMENT = (
    r"確かに|たしかに|その通り|そのとおり|おっしゃる(?:通り|とおり)|ご?指摘の?(?:通り|とおり)|同意|なるほど|了解|修正|はい|です|ですね|だ|する|します|ね"
    r"|indeed|agreed?|i|you|are|you're|that|that's|is|right|true|good|fair|point|exactly|yes"
)
UNVERIFIED = r"[\[【(](?:未検証|unverified)[\]】)]"
ALIAS = r"(?<![Uu]ser )(?:[Aa]gent|エージェント) ?[A-D](?![A-Za-z0-9])"
#: An entry that is only a note of absence starts so; an answer may well speak of absent things.
NOTE_START = (
    r"(?:r ?1|ラウンド ?1|round 1)? ?(?:は|では)?(?:不在|欠席|不参加|absent)(?:$|[(。.:;,、—]| [(—-]| (?:from"
    r"|in|after)\b|のため|につき)"
)
