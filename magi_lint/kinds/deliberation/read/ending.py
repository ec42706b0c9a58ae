"""How a deliberation ends: with an opt-out, on hold, or with a ruling."""

from collections.abc import Iterator, Mapping

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import Ending, OptOut, Probe
from magi_lint.kinds.deliberation.read.fields import labelled
from magi_lint.kinds.deliberation.read.handling import NOTICE, is_affirmed
from magi_lint.kinds.deliberation.read.headings import Role
from magi_lint.kinds.deliberation.read.probes import says_not_run
from magi_lint.kinds.deliberation.read.state import is_template
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document, Section, prose, rows
from magi_lint.markup.text import Stated, key, plain, split_label, split_outside_brackets, without_remarks

_HOLD = pattern(words.HOLD)
_RULING = pattern(words.RULING)
_AWAITED = pattern(words.AWAITED)
_FINAL = pattern(words.FINAL_CONCLUSION)
_CONCLUSION = pattern(words.CONCLUSION)
_SYNTHESIS = pattern(words.SYNTHESIS)
_LABELS = {name: pattern(source) for name, source in words.OPT_OUT_LABELS.items()}
_USER = pattern(words.USER)
_AUTONOMOUS = pattern(words.AUTONOMOUS)
_AUTONOMOUS_PHASE = pattern(rf"(?:フェーズ|phase) ?[:|] ?(?:{words.AUTONOMOUS})")
_A_MODEL = pattern("|".join([words.AN_AGENT, *words.VOICE_NAMES]))
_BLANK = pattern(rf"[-—–― ]*|{words.UNDECIDED}|yyyy-mm-dd|なし|none|n/a")
_ALL_TEXT = ("text", "definition", "html", "heading", "table")


def _says_held(text: str) -> bool:
    return any(is_affirmed(text, found) for found in _HOLD.finditer(text))


def read_ending(document: Document, roles: Mapping[Section, Role], probe: Probe) -> Ending:
    if probe.handling and probe.handling.outcomes and "escalate" not in probe.handling.outcomes:
        return Ending()  # it did not escalate, whether or not it should have
    hold = ruling = None
    for line in prose(document.between(probe.line, len(document.lines)), _ALL_TEXT):
        lowered = line.text[:2000].lower()
        if (hold is None and _HOLD.search(lowered)) or (ruling is None and _RULING.search(lowered)):
            if (pairs := labelled(line.text)) and pairs[-1][0] == "reasoning":
                continue
            text = key(line.text)
            hold = hold or (line.number if _says_held(text) else None)
            speaks_for_gabriel = line.number <= probe.end and (line.block.quoted or bool(pairs) or NOTICE.search(text))
            if ruling is None and not speaks_for_gabriel and _is_ruling(document, line.number, text, line.block):
                ruling = line.number
    return Ending(hold, ruling, _conclusion(document, roles, probe))


def _is_ruling(document: Document, number: int, text: str, block: Block) -> bool:
    label, value = split_label(text)
    if block.kind == "heading" and _RULING.search(text):
        below = next(prose(document.between(number + 1, number + 4)[:1]), None)
        label, value = text, key(below.text) if below else "given"
        if _AWAITED.search(without_remarks(label.partition(":")[0])) or "待ち" in label:
            return False
    if label and _RULING.search(label) and not _AWAITED.search(label if block.kind != "heading" else ""):
        bare = value.strip("()。. ")
        return not (is_template(value) or (value and _BLANK.fullmatch(bare)) or (len(bare) < 24 and _awaits(bare)))
    return any(
        _RULING.search(sentence) and not _AWAITED.search(sentence) for sentence in text.replace(". ", "。").split("。")
    )


def _awaits(text: str) -> bool:
    return text.startswith(("未", "まだ", "not yet", "pending", "await", "none")) or "待" in text


def _conclusion(document: Document, roles: Mapping[Section, Role], probe: Probe) -> int | None:
    """The last word is 最終結論 if the log has one, else its synthesis."""
    later = [section for section in roles if section.line > probe.line]
    finals = [
        section
        for section in later
        if _FINAL.match(section.key) or (section.line > probe.end and _CONCLUSION.fullmatch(section.key))
    ]
    finals = [section for section in finals if not any(roles.get(above) is Role.ATOM for above in section.lineage())]
    labels = [
        line
        for line in prose(document.between(probe.line, len(document.lines)))
        if ("結論" in line.text[:20] or "決定" in line.text[:20] or "inal " in line.text[:20])
        and (_FINAL.match(label := split_label(key(line.text))[0]) or _SYNTHESIS.match(label))
    ]
    final_labels = [line for line in labels if _FINAL.search(key(line.text[:40]))]
    syntheses = [section for section in later if roles[section] is Role.SYNTHESIS]
    if final_labels or (labels and not finals and not syntheses):
        line = (final_labels or labels)[-1]
        start, texts = (
            line.number,
            [split_label(key(line.text))[1], *line.block.lines[line.number - line.block.line + 1 :]],
        )
        if not any(texts):
            texts = [below.text for below in prose(document.between(start + 1, start + 3)[:1], _ALL_TEXT)]
        texts.append(line.text[:40].partition(":")[0] if _says_held(key(line.text[:40])) else "")
    elif finals or syntheses:
        section = finals[-1] if finals else syntheses[0]
        if (
            says_not_run(section)
            and len(section.all_blocks()) == 1
            and len("".join(section.all_blocks()[0].lines)) < 60
        ):
            return None
        start, texts = section.line, [line.text for line in prose(section.all_blocks(), _ALL_TEXT)]
        texts += [section.title] if _says_held(section.key) else []
    else:
        return None
    keys = [key(text) for text in texts if text.strip()]
    unwritten = not keys or is_template(split_label(keys[0])[1] or keys[0]) or is_template(keys[0])
    return None if unwritten or any(map(_says_held, keys)) else start


def _labelled_values(blocks: list[Block]) -> Iterator[tuple[str, Stated]]:
    for place, block in enumerate(blocks):
        if block.kind == "table":
            yield from (
                (key(row.cells[0]), Stated(plain(row.cells[1]), row.line)) for row in rows(block) if len(row.cells) > 1
            )
        for line in prose([block]):
            parts = [
                part for part in split_outside_brackets(plain(line.text).replace(" / ", "\0"), "\0") if ":" in part
            ]
            for part in parts if len(parts) > 1 else [plain(line.text).replace("\0", " / ")]:
                label, value = split_label(part)
                following = [
                    *block.lines[line.number - block.line + 1 :][:1],
                    *(b.lines[0] for b in blocks[place + 1 : place + 2]),
                ]
                if label and not value and following and not split_label(plain(following[0]))[0]:
                    value = plain(following[0])
                yield label, Stated(value, line.number)


def read_opt_outs(roles: Mapping[Section, Role], header: str) -> Iterator[OptOut]:
    for section, role in roles.items():
        if role not in (Role.OPT_OUT, Role.PROBE):
            continue
        blocks = section.all_blocks() if role is Role.OPT_OUT else section.blocks
        text = " ".join(
            key(line.text)
            for line in prose(blocks, _ALL_TEXT)
            if role is Role.OPT_OUT or "宣言者" in line.text or "eclare" in line.text
        )
        if role is Role.PROBE and not text:
            continue
        stated = {
            name: value.text
            for label, value in reversed(list(_labelled_values(blocks)))
            for name, form in _LABELS.items()
            if form.fullmatch(label)
        }
        if "declarer" not in stated and (
            role is Role.PROBE or (not stated and _BLANK.fullmatch(text.removeprefix("該当").strip("。. ")))
        ):
            continue
        given = {
            name
            for name, value in stated.items()
            if not _BLANK.fullmatch(value.lower()) and not is_template(value.lower())
        }
        declarer = stated["declarer"] if "declarer" in given else ""
        forbidden = _is_forbidden(declarer.lower(), bool(_AUTONOMOUS_PHASE.search(f"{header} {text}")))
        yield OptOut(
            section.line, tuple(name for name in _LABELS if name not in given), declarer if forbidden else None
        )


def _is_forbidden(declarer: str, in_autonomous_phase: bool) -> bool:
    if not declarer or _USER.match(declarer):
        return False
    if declarer.startswith("l1"):
        return in_autonomous_phase or any(is_affirmed(declarer, found) for found in _AUTONOMOUS.finditer(declarer))
    return bool(_A_MODEL.search(without_remarks(declarer)) or _AUTONOMOUS.search(declarer))
