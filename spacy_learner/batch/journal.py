"""What a long run has finished so far, kept so that the same command can go on from there."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import spacy_learner
from spacy_learner.batch.findings import Findings, Settings
from spacy_learner.corpus.writing import beside, json_line

FORMAT_VERSION = 1


class Journal:
    """JSON Lines: first what the findings depend on, then one text's findings a line, under a hash of that text.

    An essay that has been edited since is therefore done again, and one that has only moved is not.
    """

    def __init__(self, stream: IO[bytes], header: bytes) -> None:
        self._stream = stream
        self._header = header
        self._places: dict[str, int] = {}
        stream.seek(0)
        self._end = 0
        if stream.readline() == header:
            self._end = len(header)
            for line in stream:
                try:
                    key, _ = json.loads(line[: line.index(b"\n")])
                except (ValueError, TypeError):  # the line that was being written when the run was stopped
                    break
                self._places[key] = self._end
                self._end += len(line)

    @property
    def finished(self) -> int:
        """How many different texts earlier runs finished."""
        return len(self._places)

    def recall(self, text: str | None) -> Findings | None:
        place = self._places.get(key_of(text)) if self._places else None
        if place is None:
            return None
        self._stream.seek(place)
        return json.loads(self._stream.readline())[1]

    def record(self, finished: Iterable[tuple[str | None, Findings]]) -> None:
        # Only now, so that a run with a mistyped option does not wipe out the work of the one before.
        self._stream.truncate(self._end)
        if not self._end:
            self._stream.write(self._header)
        self._stream.writelines(json.dumps([key_of(text), findings]).encode() + b"\n" for text, findings in finished)
        self._stream.flush()
        self._end = self._stream.seek(0, os.SEEK_END)


def key_of(text: str | None) -> str:
    return "" if text is None else hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


@contextmanager
def open_journal(output: str | Path, settings: Settings, evidence: bool) -> Iterator[Journal]:
    """The journal beside an output. It goes when the block succeeds; one made with other settings is started anew."""
    header = {
        "format_version": FORMAT_VERSION,
        "spacy_learner": spacy_learner.__version__,
        "settings": vars(settings),
        "files": [[str(file), file.stat().st_size, file.stat().st_mtime_ns] for file in settings.files()],
        "evidence": evidence,
    }
    path = beside(Path(output), "unfinished")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("a+b") as stream:
            yield Journal(stream, json_line(header).encode())
        path.unlink(missing_ok=True)
    finally:
        if path.is_file() and not path.stat().st_size:
            path.unlink()
