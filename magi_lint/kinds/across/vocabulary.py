"""The words around a citation, and the names of files that are not living. All are alternations in lower case."""

_GONE = (
    r"removed|deleted|dropped|withdrawn|retired|renamed|renumbered|moved|replaced|super[sc]eded|deprecated|rejected"
    r"|merged|folded|archived|abandoned|reverted"
)
#: Just before a citation.
GONE_BEFORE = (
    rf"\b(?<!\w-)(?:{_GONE}|remove|delete|drop|former|formerly|previously|originally|old|obsolete|was|used to be"
    r"|replaces|super[sc]edes|(?:removal|deletion) of)(?: (?:the|from|as|record|decision))*"
    r"|旧|元|削除済みの|(?:削除|廃止)(?:した|された)"
)
#: Just after one.
GONE_AFTER = (
    rf"(?!(?:{_GONE}) (?!(?:as|this|its|months|weeks|years)\b)[a-z]+s\b)"  # "deleted rows" are things
    r"(?:(?:which|that|was|were|is|are|has|have|had|been|now|since|later|then|itself|will|be) )*"
    rf"(?:{_GONE}|gone|obsolete|missing|became|no longer|does not exist|never existed)\b"
    r"|[はが] ?(?:結局、?)?(?:作成|起票|起草|保存|記録|コミット)されなかった"
    r"|(?:→|->|=>)[\s`*\[]*(?:[^\s\d]|adr ){0,80}\d"
    r"|[はをがも]?[^。]{0,12}?(?:削除|廃止|撤回|欠番|改名|改番|リネーム|移動|統合|置換|却下|非推奨)(?:済|した|され|しました|とな|[^ぁ-ん一-龠]|$)"
)
#: Anywhere near one.
GONE_NEARBY = (
    rf"\b(?:(?:was|were|has been|have been|had been)(?: since| later)? (?:{_GONE})|renumber\w*|withdrawn|formerly"
    r"|no longer exists?|used to (?:be|live|lie|say|exist|have|hold|cover|describe|require))\b"
    r"|欠番|改番|(?:不在|存在しな)(?!い?の?(?:場合|とき|時|なら)|ければ)"
)
#: Before a citation, in the same sentence.
SAMPLE_BEFORE = (
    r"\b(?:e\.g\b|eg\.|for (?:example|instance)|examples?\b|such as|like\b|say\b"
    r"|creates?\b|writes?\b|generates?\b|add\b|draft\b"
    r"|new\b|next\b|future\b|planned\b|upcoming\b|reserved?\b)|例|たとえば|新規"
)
SAMPLE_AFTER = (
    r"(?:(?:is|will|be|to|not|yet) )+(?:written|created|added|drafted|reserved|come)\b"
    r"|(?:planned|reserved|new|next free|tbd)\b"
    r"|[をに] ?(?:新規)?(?:作成|起票|起草)(?:する|予定)|新規|予定|など"
)
#: In place of a record's own name.
SAMPLE_SLUG = r"x{3,}|y{3,}|(?:short-|my-|your-|some-|decision-)?(?:title|slug|name|decision)|foo|bar|example|.*\.\..*"

#: Between two ids, these stand for the records in between too.
RANGE = r"\.{2,3}|…|[~〜～–—-]|to|through|thru|から|à|bis"
#: Between the numbers that share one `ADR`.
LIST = r"/|·|・|、|, ?(?:and |or )?| (?:and|or|&|\+) |\+"

#: These say outright that what follows, or what stands before `of` or `in`, is not ours.
ELSEWHERE = r"upstream|their|sibling|external|repo|repository|project|上流"
OURS = r"this|our|the|current|same|local|a|an|each|every"
#: A name may end so too, but then something else must show it to be one.
PARTICIPLE = r".*(?:ed|ing|ly)"
#: Words with a name's shape that name no project.
NO_NAME = (
    r"and/or|.*-(?:by|to|on|of|in|up|out|also|from|with|only|level|specific|wide)"
    r"|(?:pre|post|non|re|per|see|cross|read|follow|ex|anti|self|co)(?:-.*)?"
    r"|see|per|the|an?|in|on|of|by|to|and|or|for|from|with|under|since|after|before|as|cf|also|why|how|is|not|no|new"
    r"|todo|fixme|note|nb|xxx|hack|warning|important|must|shall|should|may|refs?|references?|decisions?|records?|adrs?"
    r"|architecture|architectural|design|implements?|follows?|extends?|amends?|super[sc]edes?|replaces?|updates?"
    r"|requires?|enforces?|read|use|uses|keep|apply|check|review|status|draft|it|that|what|there|here|let|today"
)

#: Whole segments of a path.
TEST_FOLDERS = (
    r"__(?:tests?|fixtures?|snapshots?|mocks?)__|tests?|test[-_]?(?:data|fixtures?|cases?|resources|suite)|fixtures?"
    r"|(?:integration|unit|e2e)[-_]?tests?|e2e|snapshots|goldens?|.+\.tests?|third[-_]?party|vendored|bower_components"
)
PAST_FOLDERS = r"_?archived?|_?archives|\.changesets?|changelogs?(?:\.d)?|release[-_]?notes|newsfragments"
#: Whole names of files.
TEST_FILES = (
    r"test_.*\.(?:py|sh|c|cpp|rb)|.*[._-](?:test|tests)\.\w+|.*[._]spec\.(?:[cm]?[jt]sx?|rb)|conftest\.py|.*\.snap"
)
_DOCUMENT = r"(?:(?:[._-][\w-]+)?\.(?:md|markdown|mdx|rst|adoc|txt))?"
PAST_FILES = (
    rf"(?:change[-_]?log|release[-_]?notes|変更履歴|更新履歴)(?:[-_]v?\d[\d.]*)?{_DOCUMENT}"
    rf"|(?:changes|history|news|releases)(?=\.|$){_DOCUMENT}|.*\.(?:log|out|jsonl|ndjson|patch|diff)"
)
#: The folder that ADRs lie under, when it belongs to the folder above it.
DOCUMENT_FOLDERS = frozenset({"doc", "docs", "documentation", "architecture", ".archgate"})
#: In a web address, the branches that stand for the repository as it is.
MAIN_BRANCHES = r"main|master|trunk|develop|head"
