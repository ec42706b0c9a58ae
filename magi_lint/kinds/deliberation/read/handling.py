"""What a log says was done after a probe. Its words often name the branch not taken."""

import re
from collections.abc import Iterator

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import Handling
from magi_lint.kinds.deliberation.read.fields import field_named, labelled, nested_under
from magi_lint.kinds.deliberation.verdicts import BY_ACTION
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Section, prose, rows
from magi_lint.markup.text import LONGEST, Stated, key, mask_remarks, split_label, undecorated

_CODES = {action: branch.outcome for action, branch in BY_ACTION.items()} | words.CLAUSES
_GROUPS = {outcome.replace("-", "_"): outcome for outcome in words.OUTCOME_WORDS}
_CODE = "|".join(_CODES)
_BRANCH = pattern(
    f"(?P<code>{_CODE})|" + "|".join(f"(?P<{group}>{words.OUTCOME_WORDS[name]})" for group, name in _GROUPS.items())
)
_DENIED_AFTER = pattern(
    rf"[ \0]*(?::|=)? ?(?:{words.BETWEEN}|{words.RE_MAGI}|エスカレーション|保留|\0){{0,14}}?"
    rf"(?:{words.NEGATION})|{words.NEGATION_AFTER}"
)
_DENIED_BEFORE = pattern(
    rf"(?:{words.NEGATION_BEFORE})(?: (?!and\b|but\b|so\b|then\b|just\b)[\w-]{{1,14}}){{0,4}} ?$|[未非不]$"
)
_TOPIC = pattern(words.TOPIC)
_RECOMMENDED = pattern(
    r"(?:recommend(?:ed|s|ation)?(?:[_ ]action)?|推奨(?:アクション)?|優先順位|[>+]|after(?: the| a"
    r"| one)?) ?(?:[:=はがの]|is|was)? ?$"
)
_CONDITION = pattern(words.CONDITION)
_CLAUSE_START = pattern(r"[。、,;/→(]|\. ")
_HELD_THING = pattern(r"([^ 、。]{1,8}) ?[はを][ 「]*$")
_THE_CONCLUSION = pattern(words.THE_CONCLUSION)
_A_NOTE = pattern(r"注記|補強|\bnote\b|inconclusive")
_LEANINGS = {outcome: pattern(source) for outcome, source in words.OUTCOME_LEANINGS.items()}
_AS_SUBJECT = pattern(words.HANDLING_AS_SUBJECT)
_HANDLING_HEADING = pattern(words.HANDLING_HEADING)
_FAILURES = {failure: pattern(source) for failure, source in words.FAILURES.items()}
_FAILURE_MARK = pattern(rf"\(?({'|'.join(words.FAILURES.values())})(?: ?(?:注記|note))?(?:\)|$| ?[:(])")
_WITHIN_TIME = pattern(
    r"[ (:]*(?:上限|目安|limit|of)?[ (の]*(?:\d+ ?(?:秒|s|sec|seconds)\)? ?)?(?:以内|未満|内|no\b|none|false)"
)
_WITHIN_BEFORE = pattern(r"\b(?:within|under|below|before)\b[^,;.]{0,20}$")
NOTICE = pattern(r"(?i)\[!?(?:(critical|warning|info|abort|note)[^\[\]]{0,20} by gabriel[^\[\]]{0,80}|(note))\\?\]")


def is_affirmed(text: str, found: re.Match[str]) -> bool:
    """Whether the word that was found in lower-case plain text is stated, and not denied or merely spoken of."""
    before = _CLAUSE_START.split(text[max(found.start() - 60, 0) : found.start()])[-1]
    return not (
        _DENIED_AFTER.match(text, found.end()) or _DENIED_BEFORE.search(before) or _TOPIC.match(text, found.end())
    )


def _is_deed(text: str, found: re.Match[str]) -> bool:
    before = text[max(found.start() - 60, 0) : found.start()]
    if not is_affirmed(text, found):
        return False
    if _RECOMMENDED.search(before.replace(" + ", " ")):
        return False
    if found[0] == "保留" and (thing := _HELD_THING.search(before)) and not _THE_CONCLUSION.search(thing[1]):
        return False  # 実装は保留: something else than the conclusion waits
    if found.lastgroup == "annotate" and "確定" in text and _A_NOTE.search(_CLAUSE_START.split(before)[-1]):
        return False  # a finalised conclusion may carry a note too
    return not (
        found.lastgroup == "annotate" and "finali" in text and _A_NOTE.search(text, found.end(), found.end() + 40)
    )


def outcomes_in(text: str) -> tuple[tuple[str, ...], bool]:
    """The outcomes that a handling states, and whether it tells of a re-MAGI in words."""
    main = mask_remarks(text)
    ranked: list[tuple[int, str, bool]] = []
    for found in _BRANCH.finditer(text):
        in_remark = main[found.start()] == "\0"
        if _is_deed(text if in_remark else main, found):
            outcome = _CODES[found[0]] if found["code"] else _GROUPS[str(found.lastgroup)]
            sentence = text[max(found.start() - 80, 0) : found.start()].replace(". ", "。").rpartition("。")[2]
            supposed = bool(_CONDITION.search(sentence))
            # What is said outright beats a remark or a cited clause; those beat 確定, and that a supposition.
            rank = 3 if supposed else 2 if outcome == "finalise" else int(in_remark or found[0] in words.CLAUSES)
            if found.lastgroup == "re_magi" and (
                text[found.end() :].lstrip()[:1] in ("の", "で") or sentence.endswith("the ")
            ):
                rank = 3  # "the re-MAGI's conclusion" looks back on one
            ranked.append((rank, outcome, found.lastgroup == "re_magi"))
    best = min((rank for rank, _, _ in ranked), default=0)
    chosen = [(outcome, worded) for rank, outcome, worded in ranked if rank == best]
    return tuple(dict.fromkeys(outcome for outcome, _ in chosen)), any(worded for _, worded in chosen)


def handling_texts(sections: list[Section]) -> Iterator[Stated]:
    """Where a probe's sections may state the handling, the most explicit place first."""
    blocks = [block for section in sections for block in section.blocks if not block.quoted]
    # A label in a nested list may belong to the reasoning.
    for place, block in sorted(enumerate(blocks), key=lambda item: item[1].level > 1):
        if block.kind == "table":
            cells = (row for row in rows(block) if len(row.cells) > 1 and field_named(row.cells[0]) == "handling")
            yield from (Stated(key(row.cells[1]), row.line) for row in cells)
        elif block.kind in ("text", "html"):
            for offset, text in enumerate(block.lines):
                if (pairs := labelled(text)) and pairs[-1][0] == "handling":
                    yield Stated(_joined([pairs[-1][1], *_wrapped(blocks, place, offset)]), block.line + offset)
    for section in sections[1:]:
        if is_handling_heading(section):
            lines = list(prose([block for block in section.blocks if not block.quoted][:4]))
            remark = section.key[len(section.key.partition(":")[0].partition("(")[0]) :]
            yield Stated(_joined([remark, *(line.text for line in lines)]), lines[0].number if lines else section.line)
    for block in blocks:
        if block.kind == "text":
            for number, text in enumerate(block.lines, block.line):
                if (pairs := labelled(text)) and pairs[-1][0] == "reasoning":
                    break
                states_it = (
                    any(code in text.lower() for code in _CODES)
                    or text.startswith(("→", "⇒"))
                    or _AS_SUBJECT.search(text)
                )
                if states_it and not NOTICE.search(text):
                    yield Stated(key(text), number)


def is_handling_heading(section: Section) -> bool:
    return bool(_HANDLING_HEADING.match(section.key))


def _wrapped(blocks: list[Block], place: int, offset: int) -> Iterator[str]:
    for text in blocks[place].lines[offset + 1 : offset + 8]:
        if NOTICE.search(text) or 0 < len(split_label(key(text))[0]) < 20:
            return
        yield text
    if not labelled(blocks[place].lines[offset])[-1][1]:
        yield from (f"。{below.lines[0]}" for below in nested_under(blocks, place))


def _joined(lines: list[str]) -> str:
    return " ".join(map(key, lines))[:LONGEST]


def notices_in(blocks: list[Block]) -> Iterator[tuple[str, Stated]]:
    for line in prose(blocks, ("text", "definition", "html", "heading", "table")):
        if "[" in line.text or "［" in line.text or "【" in line.text or " by gabriel" in line.text:
            text = key(line.text[:400]).replace("【", "[").replace("】", "]")
            if "[" not in text[:30] and (label := split_label(text)[0]).endswith(" by gabriel"):
                text = f"[{label}]"
            if found := NOTICE.search(text):
                yield (found[1] or found[2]).upper(), Stated(text, line.number)


def read_handling(texts: list[Stated], notices: list[tuple[str, Stated]], verdict: str | None) -> Handling | None:
    names_abort = any(label == "ABORT" for label, _ in notices)
    for text in texts:
        outcomes, worded = outcomes_in(text.text)
        if outcomes:
            leanings = _leanings(text.text) if outcomes == ("finalise",) and verdict == "refuted" else ()
            return Handling(text.line, outcomes, leanings, worded, names_abort or "escalate_abort" in text.text)
    # Anybody may write a [NOTE]; beside a refutation it is no statement of the branch.
    telling = [
        (label, at) for label, at in notices if label != "NOTE" or verdict != "refuted" or "inconclusive" in at.text
    ]
    outcomes = tuple(
        dict.fromkeys(
            branch.outcome for label, _ in telling for branch in reversed(BY_ACTION.values()) if branch.notice == label
        )
    )
    if telling:
        return Handling(telling[0][1].line, outcomes, names_abort=names_abort)
    return Handling(texts[0].line, (), _leanings(texts[0].text)) if texts else None


def _leanings(text: str) -> tuple[str, ...]:
    return tuple(
        outcome for outcome, form in _LEANINGS.items() if any(is_affirmed(text, found) for found in form.finditer(text))
    )


def read_failure(blocks: list[Block], texts: list[Stated], verdict: Stated | None) -> str | None:
    """A timeout or a format error, from its mark, or from the handling of an inconclusive probe."""
    marks = (undecorated(key(line.text[:200])) for line in prose([block for block in blocks if not block.quoted]))
    candidates = [
        mark
        for mark in marks
        if (mark[:1] == "(" or "注記" in mark[:20] or len(mark) < 14) and _FAILURE_MARK.match(mark)
    ]
    if verdict is None or "inconclusive" in verdict.text.lower():
        candidates += [verdict.text.lower()] if verdict else []
        candidates += [text.text for text in texts[:1]]
    else:
        candidates += [
            text.text for text in texts[:1] if "inconclusive として" in text.text or "as inconclusive" in text.text
        ]
    for text in candidates:
        for failure, form in _FAILURES.items():
            for found in form.finditer(text):
                within = _WITHIN_TIME.match(text, found.end()) or _WITHIN_BEFORE.search(text[: found.start()][-40:])
                if is_affirmed(text, found) and not within:
                    return failure
    return None
