"""The words with which an ADR speaks of files, as alternations over lower-case text."""

#: Front-matter keys, and the labels of fields.
SCOPE_KEYS = ("governs", "files", "affects")
SCOPE_ANYWHERE = r"governs|affects"
#: Files whose names have no suffix.
BARE_FILES = r"[A-Za-z]*file|CODEOWNERS|LICENSE"

#: In a sentence with a path, these order or recall its removal.
REMOVAL = (
    r"\b(?:(?:re)?mov(?:e|ed|es|ing|al)|delet(?:e|ed|es|ing|ion)|drop(?:s|ped|ping)?|renam(?:e|ed|es|ing)"
    r"|replac(?:e|ed|es|ing|ement)|retir(?:e|ed|es|ing|ement)|relocat\w+|migrat(?:e|ed|es|ing)|decommission\w*"
    r"|(?:split|merged?|fold(?:ed|s)?|collapsed?|consolidated?|extract(?:ed)?|absorbed)\b.{0,80}\b(?:into|out|from)"
    r"|deprecated?|super[sc]ede[sd]?|abandon\w*|archived?|eliminat\w+|torn down|tear down|gone|go(?:es)? away"
    r"|becomes?|became|in favou?r of|instead of|no longer"
    r"|supprim\w+|déplac\w+|renomm\w+|remplac\w+|entfern\w+|gelöscht|löschen|verschoben|umbenannt|ersetz\w+"
    r"|elimin\w+|borra\w+|movid[oa]|mover|renombr\w+|renome\w+|reemplaz\w+|substitu[ií]\w*|removid[oa]|remover)\b"
    r"|削除|廃止|撤去|撤廃|除去|移動|移設|移行|移管|移す|移し|改名|リネーム|置換|置き?換え|統合(?!テスト|試験)|分割|退役"
    r"|删除|移除|移动|迁移|重命名|替换|废弃|삭제|제거|이동|폐기|이관|대체|통합|분리"
)
#: These tell of a former state.
FORMER = (
    r"\b(?:former(?:ly)?|previously|originally|old|legacy|historically|used to|until now|at the time|lived"
    r"|ancien\w*|früher|bisher\w*|anteriormente|antig[uo]\w*)\b|旧|以前|従来|かつて|当時|これまで|原来|이전|과거"
)
#: So do these, outside the decision itself.
AT_THE_TIME = r"\b(?:was|were|had|today|current(?:ly)?|existing|previous|original|prior)\b|現状|現行|既存|기존"
#: What may stand between a word of removal and the path that it is said of.
FILLER = (
    r"the|an?|of|from|and|or|both|all|old|legacy|entire|whole|file|files|folder|directory|module|script|which|that"
    r"|is|are|was|were|will|shall|should|must|to|be|been|has|have|gets?|now|also|then|later|since|therefore"
)
PARTICLES = r"[をはがもとや、]|から"
#: Before a path, these make it the agent of a removal, and not what is removed.
AGENT_BEFORE = r"\b(?:by|via|through|per|see|using)(?: the)?"
AGENT_AFTER = (
    r"(?:(?:module|script|job|task|class|hook|command|tool|workflow) )?"
    r"(?:removes|deletes|drops|moves|renames|replaces|migrates|archives)\b(?! (?:in)?to\b| under\b)"
    r"|(?:が|(?:の中)?で)[^。]*を"
)
#: Before a path, these make it where something goes, or what takes its place.
DESTINATION = (
    r"\b(?:(?:mov|migrat|extract|merg|consolidat|relocat)\w*\b[^;]{0,80} (?:in)?to|replac\w+\b[^;]{0,80} with)"
)
#: Between an old path and a new one.
ARROW = r"→|->|=>|⇒"
#: Headings and table columns under which paths are of the past, or of a way not taken.
PAST_HEADING = r"\b(?:before|from|alternatives?|options?|rejected|history)\b|変更前|移行前|代替案|選択肢|却下"
