"""The words of a Markdown or HTML file, without its marks."""

import re
from html.parser import HTMLParser

BLOCKS = frozenset("p div li ul ol h1 h2 h3 h4 h5 h6 blockquote pre table tr td th section article dt dd hr".split())
UNSEEN = frozenset(["script", "style", "title", "template", "rt", "rp"])
FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)


class VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unseen = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen |= tag in UNSEEN
        self.pieces.append("\n\n" if tag in BLOCKS else "\n" if tag == "br" else "")

    def handle_endtag(self, tag: str) -> None:
        self._unseen &= tag not in UNSEEN and tag != "ruby"
        self.pieces.append("\n\n" if tag in BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.pieces.append(data.replace("\n", " "))


def html_to_text(html: str) -> str:
    parser = VisibleText()
    parser.feed(html.replace("<![", "<! ["))  # older Pythons crash on Word's <![if ...]>
    parser.close()
    lines = "\n".join(line.strip() for line in "".join(parser.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def markdown_to_text(markdown: str) -> str:
    from markdown_it import MarkdownIt

    # An indented paragraph of an essay is not code.
    renderer = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
    return html_to_text(renderer.render(FRONT_MATTER.sub("", markdown)))
