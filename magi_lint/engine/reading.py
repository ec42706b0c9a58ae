"""From one file's bytes to its reading. Importing this loads the Markdown parser."""

from magi_lint.base.decoding import decode
from magi_lint.base.errors import InternalError, Unreadable
from magi_lint.base.memo import digest
from magi_lint.config.settings import ReaderSettings
from magi_lint.core.reading import Claims, Reading, Source
from magi_lint.engine.waivers import read_waivers
from magi_lint.markup.formats import open_document


def read(path: str, data: bytes, claims: Claims, settings: ReaderSettings) -> Reading:
    try:
        decoded = decode(data)
        document = open_document(path, decoded.text)
        for reader, placed in claims:
            if (record := reader(Source(path, document, settings, placed))) is not None:
                document.refuse_conflict()
                waivers = read_waivers(document)
                return Reading(record, waivers, encoding=decoded.encoding, has_guessed_encoding=decoded.is_guess)
    except Unreadable as problem:
        return Reading(cause=problem.cause, line=problem.line, content=digest(data))
    except Exception as error:
        raise InternalError(f"while reading {path}: {error!r}") from error
    return Reading()
