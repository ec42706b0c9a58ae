"""The words of an ADR, in English and Japanese, as alternations over lower-case plain text."""

FIELD_LABELS = {
    "status": r"(?:adr |decision |current )?status|state|ステータス|状態",
    "date": (
        r"(?:decision |creation )?date|date (?:decided|accepted|created)|decided(?: on)?|created(?: on| at)?"
        r"|日付|決定日|作成日"
    ),
    "supersedes": r"super[sc]edes|replaces|置換対象|置換元|置き換え対象",
    "superseded_by": r"(?:super[sc]eded|replaced)[ _-]?by|後継(?: ?adr)?|置換先",
}
NUMBER_KEYS = ("number", "adr", "adr_number", "adr-number", "id")
#: Headings under which the fields may still stand.
METADATA = (
    r"meta|メタ|基本情報|文書情報|header|summary|overview|概要|decid|authors?|information|info$|details$|properties"
)
LINK_SECTIONS = r"links|more information|related|関連|リンク"
DECISION = r"(?:the )?decisions?(?: outcome)?$|decision:|決定(?:事項|内容)?$"
BODY_HEADINGS = r"status|context|decision|ステータス|背景|コンテキスト"

#: The first that matches the start of a status wins.
STATUSES = {
    "other": (
        r"(?:part(?:ial)?ly|in part) \w+|on[ -]hold|legacy|deferred|postponed|withdrawn|abandoned|amended"
        r"|archived|retired"
        r"|implemented|active|done|completed?|final|in progress|experimental|保留|一部|部分的|撤回|取り?下げ|実装済"
    ),
    "superseded": r"super[sc]ee?ded|replaced|置換|置き?換え|(?:廃止|非推奨).{0,200}(?:置換|置き?換え)",
    "accepted": r"accepted|approved|adopted|承認(?!待|前|依頼)|採用(?!しな|せず|見送)|採択|受理|決定済",
    "proposed": (
        r"proposed|proposal|draft|pending|(?:in |under )?review|提案|草案|ドラフト|下書き|検討中|レビュー"
        r"|承認待"
    ),
    "rejected": r"rejected|declined|却下|不採用|棄却|否決",
    "deprecated": r"deprecated|obsolete|非推奨|廃止",
}

SUPERSEDED_BY = r"(?:super[sc]ee?ded|replaced)(?: (?:on|in) [\w/-]{4,10})?[ -]by"
SUPERSEDES = r"super[sc]edes|replaces"
#: What may stand before those words when the record speaks of itself.
ITSELF = (
    r"this|it|adr|decision|record|one|document|is|was|has|been|now|since|later|and|but|also|fully|status"
    r"|accepted|approved|proposed|draft|deprecated|obsolete|rejected|super[sc]eded|on|[\d-]+"
)
BY_AFTER = r" ?(?:により|によって|で|に|へ) ?(?:置換|置き?換え|supersede)"
OF_AFTER = r" ?を ?(?:置換|置き?換え|supersede)"
DENIED_AFTER = r".{0,8}(?:しない|ない|せず|しません)"
NOBODY = r"nothing|none|no |n/a|na$|tbd|なし|[-—–]+$|[-—–]+ \("
PARTIAL = r"\bpart(?:s|ly|ial|ially)?\b|portion|section|clause|§|\bonly\b|一部|部分"
OTHER_RELATION = (
    r"\b(?:extends?|amends?|amended|see|builds on|relate[sd]|refine[sd]|subsume[sd]|complements|clarifies)\b"
)
ANY_SUPERSESSION = r"uper[sc]ee?d|UPER[SC]ED|eplace[sd]|置換|置き?換え|後継"

TEMPLATE_TITLE = (
    r"short (?:title|noun phrase|present tense)|^(?:title|タイトル|name)$|title of (?:the )?(?:adr|decision"
    r"|solved)|^fill in|^記入"
)
TEMPLATE_ID = r"adr[- ]?(?:n{3,4}|x{3,4}|\{[\w-]*\})|number\. title"
TEMPLATE_DATE = r"yyyy|-xx|^\{|^\[?(?:date|日付|fill in|記入)\b"
TEMPLATE_STATUS = r"^\{|^<[a-z ]+>|^\[?(?:status|fill in|記入)\b|what is the status"
#: Between two records, these stand for the records in between too. A dash does not: it often starts a title.
RANGE = ("to", "through", "..", "~", "〜", "から")
