"""The text of a Word file as its writer sees it with all changes accepted."""

import re
import zipfile
from xml.etree import ElementTree

from spacy_learner.corpus.archives import member_file, open_zip
from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.limits import check_length
from spacy_learner.errors import UserError

MAIN_PART = re.compile(r"word[/\\]document\d*\.xml")
# Deleted and moved-away text, the second copy of a text box, readings above kanji, and earlier formatting.
UNSEEN = {"del", "moveFrom", "Fallback", "rt", "rPrChange", "pPrChange"}
MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


class Paragraphs:
    """A target for ElementTree's parser. It goes by local names, which Word's two dialects of XML share."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.finished: list[str] = []
        self.has_pictures = False
        self._path = ["", ""]
        self._open: list[list[str]] = []  # a text box puts paragraphs inside a paragraph
        self._carried: list[str] = []  # a paragraph whose end was deleted runs on into the next
        self._unseen = self._length = 0
        self._hidden = self._end_deleted = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name, parents = tag.rpartition("}")[2], self._path[-2:]
        self._path.append(name)
        if name in UNSEEN:
            self._unseen += 1
            self._end_deleted |= name in ("del", "moveFrom") and parents == ["pPr", "rPr"]
        elif self._unseen:
            return
        elif name == "p":
            self._open.append(self._carried)
            self._carried = []
        elif name == "r":
            self._hidden = False
        elif name == "vanish" and parents == ["r", "rPr"]:
            self._hidden = not {"0", "false", "off"} & set(attributes.values())
        elif name in MARKS and parents[1] == "r":
            self._add(MARKS[name])
        elif name in ("blip", "imagedata"):
            self.has_pictures = True

    def data(self, text: str) -> None:
        if self._path[-1] == "t" and not self._unseen:
            self._add(text)

    def end(self, tag: str) -> None:
        name = self._path.pop()
        if name in UNSEEN:
            self._unseen -= 1
        elif name == "p" and not self._unseen:
            pieces = self._open.pop()
            if self._end_deleted:
                self._carried, self._end_deleted = pieces, False
            else:
                self.finished.append("".join(pieces))

    def text(self) -> str:
        return "\n\n".join(filter(str.strip, [*self.finished, "".join(self._carried)]))

    def _add(self, text: str) -> None:
        if self._open and not self._hidden:
            self._open[-1].append(text)
            self._length += len(text)
            check_length(self.name, self._length)


def read_word(file: InputFile) -> str:
    paragraphs = Paragraphs(file.name)
    with open_zip(InputFile.holding(file.read(), file.name)) as archive:
        try:
            parser = ElementTree.XMLParser(target=paragraphs)
            parser.feed(member_file(archive, main_part(archive), file.name).read())
            parser.close()
        except UserError:
            raise
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise file.damaged() from error
    text = paragraphs.text()
    if not text and paragraphs.has_pictures:
        raise UserError(f"{file.name}: it holds pictures but no text. Type the essay, or use text recognition (OCR).")
    return text


def main_part(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """Word on the web calls it document2.xml."""
    parts = [part for part in archive.infolist() if MAIN_PART.fullmatch(part.filename)]
    return min(parts, key=lambda part: len(part.filename))
