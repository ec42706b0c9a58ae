"""From a file's bytes to its record and its waivers. Only a cache miss imports this."""

import sys
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import partial

from magi_lint.base import language, storage
from magi_lint.base.decoding import decode
from magi_lint.base.errors import InternalError, Unreadable
from magi_lint.base.pattern import pattern
from magi_lint.base.storage import digest
from magi_lint.config.settings import ReaderSettings
from magi_lint.core.reading import Readers, Reading, Source
from magi_lint.core.rule import Waiver
from magi_lint.engine.workers import parallel_map
from magi_lint.markup.document import Document, open_document
from magi_lint.markup.text import LONGEST

_DIRECTIVE = pattern(r"(?is)magi-lint ?[:：] ?(\S*)(.*)")
_REASON_MARK = pattern(r" --+|[—–―]+|-- ")
#: Below this, starting the workers costs more than they save. Where they are not forked, each imports it all.
_BYTES_WORTH_WORKERS = 300_000 if sys.platform == "linux" else 1_000_000


def read_serialised(
    contents: Mapping[str, bytes], readers: Mapping[str, Readers], settings: ReaderSettings, workers: int
) -> Iterator[str]:
    """The reading of each of `contents`, in order, as the cache holds it."""
    is_large = len(contents) > 1 and sum(map(len, contents.values())) > _BYTES_WORTH_WORKERS
    work = partial(_read_as_json, language.current(), settings)
    cores = workers if is_large else 1
    return parallel_map(cores, work, contents, contents.values(), [readers[path] for path in contents])


def _read_as_json(message_language: str, settings: ReaderSettings, path: str, data: bytes, readers: Readers) -> str:
    with language.use_language(message_language):
        return storage.dumps(read(path, data, readers, settings))


def read(path: str, data: bytes, readers: Readers, settings: ReaderSettings) -> Reading:
    try:
        decoded = decode(data)
        document = open_document(path, decoded.text)
        for reader, in_record_folder in readers:
            if (record := reader(Source(path, document, settings, in_record_folder))) is not None:
                document.refuse_conflict()
                waivers = read_waivers(document)
                return Reading(
                    record,
                    waivers,
                    content=digest(data),
                    encoding=decoded.encoding,
                    has_guessed_encoding=decoded.is_guess,
                )
    except Unreadable as problem:
        return Reading(cause=problem.cause, line=problem.line, content=digest(data))
    except Exception as error:
        raise InternalError(f"while reading {path}: {error!r}") from error
    return Reading()


def read_waivers(document: Document) -> tuple[Waiver, ...]:
    """Each waiver comment, with the lines that it covers: its heading's section, its own block, or the next."""
    if "magi-lint" not in document.text.lower():
        return ()
    found = [
        (comment, directive)
        for comment in document.comments
        if comment.closed and (directive := _DIRECTIVE.match(" ".join(comment.text[:LONGEST].split())))
    ]
    starts, ends = [block.line for block in document.blocks], _block_range_ends(document)
    waivers = []
    for comment, directive in found:
        verb = directive[1].lower()
        names, reason = (*_REASON_MARK.split(directive[2], 1), "")[:2]
        next_block = bisect_right(starts, comment.end)
        above = document.blocks[next_block - 1] if next_block else None
        within = above if above and above.end >= comment.end else None
        if verb == "ignore-file":
            first, last = 1, len(document.lines)
        elif within and within.kind == "heading":
            first, last = within.line, ends[next_block - 1]
        elif within and comment.inline:
            is_header = within.kind == "table" and comment.end == within.line
            first, last = comment.line, within.end if is_header else comment.end
        elif within and within.end > comment.end:
            first, last = comment.line, within.end
        else:
            first, last = comment.line, ends[next_block] if next_block < len(ends) else comment.end
        waivers.append(Waiver(comment.line, verb, tuple(names.replace(",", " ").split()), reason.strip(), first, last))
    return tuple(waivers)


def _block_range_ends(document: Document) -> list[int]:
    """For each block, the last line of the section, list or quote that it starts; else its own."""
    sections = {section.line: section.end for section in document.sections}
    ends: list[int] = []
    following = None
    for block in reversed(document.blocks):
        if block.kind == "heading":
            ends.append(sections.get(block.line, block.end))
            following = None
            continue
        continues = following and ((block.level and following.level) or (block.quoted and following.quoted))
        ends.append(ends[-1] if continues else block.end)
        following = block
    return ends[::-1]
