"""The words that matter in starting an ADR, as they are compared: in lower case."""

#: Headings that a folder uses for one section, so that they are counted together.
SAME_SECTION = (
    ("context", "background", "context and problem statement", "背景", "コンテキスト", "文脈", "経緯"),
    ("decision", "decisions", "decision outcome", "決定", "決定事項", "決定内容"),
    ("consequences", "consequence", "implications", "impact", "影響", "結果", "帰結", "結果と影響", "影響範囲"),
    (
        *("options", "considered options", "options considered", "alternatives", "alternatives considered"),
        *("選択肢", "検討した選択肢", "代替案", "検討した代替案"),
    ),
)
#: Keys that set up a site or a tool, and say nothing of the decision. Their values are kept.
SETTINGS = ("parent", "grandparent", "layout", "type", "schemaversion", "schema", "imagesdir", "toc", "icons")
#: Keys that hold a page's place in a site's menu.
ORDER_KEYS = ("navorder", "sidebarposition", "weight")
#: What a template calls the place of the number.
NUMBER_SLOT = r"num|id\b|nn|xx|番号"
