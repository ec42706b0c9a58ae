"""The words that the readers of plans match. A name in capitals is a file's; the other words are in lower case."""

# Front matter. Of the spellings of one key, GSD reads those that are listed here.
DEPENDS_ON = "depends_on"
FILES_MODIFIED = ("files_modified", "files-modified")
FILES_DELETED = ("files_deleted", "files-deleted")
#: What a plan's front matter has, and that of a summary or a note seldom does.
SCHEDULING_KEYS = frozenset({"wave", DEPENDS_ON, *FILES_MODIFIED})
PLAN_KEYS = SCHEDULING_KEYS | {"phase", "plan", "status", "autonomous"}
#: How authors spell `depends_on`. GSD ignores all but that one.
DEPENDS_ON_SPELLINGS = frozenset({"depends_on", "depends-on", "dependson", "depends on", "depends"})
DATE_KEYS = ("date", "created")
#: The key that holds the name, where an item of a list is a mapping.
NAMING_KEYS = ("plan", "id", "path", "file")
YES = ("true", "yes")
NO = ("false", "no")
SUPERSEDED = "superseded"
BLOCKED = "blocked"
NOTHING = frozenset({"", "none", "n/a", "na", "-", "—", "[]", "null", "nil", "nothing", "なし", "無し"})
UNDECIDED = frozenset({"tbd", "todo", "various", "unknown", "未定"})

# A summary.
KEY_FILES = ("key-files", "key_files")
WRITTEN = ("created", "modified", "deleted")
#: GSD itself updates these after every plan.
BOOKKEEPING = frozenset({"STATE.md", "ROADMAP.md", "REQUIREMENTS.md"})

# A plan's body.
WRITES_TAG = "files"
READS_TAG = "read_first"
PLAN_TAGS = ("<objective", "<task")
CHECKPOINT = "checkpoint"
WRITING_VERBS = r"create[sd]?|modify|modifie[sd]|new|edit|update[sd]?|delete[sd]?|新規|作成|変更|修正|削除"
NOT_WRITTEN = r"read[ -]only|no changes?|unchanged|reference|verify only|参照のみ|読み取り専用|変更なし"
#: Files that have no extension.
BARE_FILES = r"[A-Z][a-z]*file|justfile|makefile|gradlew|mvnw|LICEN[SC]E|NOTICE|CODEOWNERS|README|CHANGELOG|VERSION"
#: Prose that has the shape of a path.
SLASHED_WORDS = r"(?i:and/or|read/write|yes/no|w/o?)|[A-Z]+(?:/[A-Z]+)+"

# An entry of `depends_on`, beside the id.
PHASE_WORD = r"phase|フェーズ"
PLAN_WORD = r"plan|quick|プラン|計画"
AND = r"and|と"

# A phase's CONTEXT.
DECISIONS_HEADING = r"decisions|決定"
NEEDS_NO_PLAN = r"informational|folded|deferred"
AFTER_A_TAG = r"to|until|from|in|into|for|by|per|only|todos?"
OPTIONAL_HEADING = (
    rf"discretion|裁量|\b(?:{NEEDS_NO_PLAN})(?: (?:ideas|todos|items|decisions|to)\b| ?[(:]|$)"
    r"|^(?:prior|previous(?:ly)?|carried)\b"
)
RANGE_WORD = r"through|to"

# The roadmap.
WAVE_WORD = r"wave|ウェーブ"
PLANS_LABEL = r"plans?|プラン|計画"
PHASE_COLUMNS = ("phase", "phases", "フェーズ")
TITLE_COLUMNS = ("name", "title", "名前", "名称")
MILESTONE_COLUMNS = ("milestone", "マイルストーン")
STATUS_COLUMNS = ("status", "state", "状態", "ステータス", "状況")
COMPLETE = r"completed?|done|shipped|finished|完了(?:済み?)?|✅(?=\W*$)|✓(?=\W*$)"
PROGRESS_COLUMNS = (
    r"plans?(?: (?:complete|completed|done))?|(?:completed plans|progress)|(?:完了)?(?:プラン|計画)(?:完了)?数?"
)
FILLER_WORDS = frozenset({"a", "and", "the", "of", "for", "to", "inserted"})

# File names.
#: What GSD and its agents keep beside the plans. They are not searched for a plan's front matter.
DOCUMENTS = r"SUMMARY|CONTEXT|RESEARCH|VERIFICATION|VALIDATION|REVIEWS?|REVIEW-FIX|UAT|SPEC|SECURITY|PATTERNS|LOG"
#: Drafts and backups of a plan, which GSD makes itself and does not mean to run.
DRAFTS_AND_BACKUPS = r"-OUTLINE|\.pre-bounce|-PLAN-REVIEW"
STATE_LOCK = "STATE.md.lock"
FOLDER_LOCKS = (".lock", "milestone.lock")
