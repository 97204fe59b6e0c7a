"""The words of a text: which tokens make one, and which are misspelt."""

from dataclasses import dataclass

from .dictionary import is_english, is_near_common_word
from .tree import Range, Tree, once_per_tree

_CONTENT_TAGS = frozenset("NN NNS NNP NNPS JJ JJR JJS RB RBR RBS VB VBD VBG VBN VBP VBZ".split())
_GRAMMAR_WORDS = frozenset(
    "be am is are was were been being 's 'm 're not n't something anything nothing everything someone anyone "
    "everyone somebody anybody nobody everybody none".split()
)
_NAME_TAGS = frozenset({"NNP", "NNPS"})
_CLITICS = frozenset({"n't", "'s", "'m", "'re", "'ve", "'ll", "'d"})


@once_per_tree
def find_words(tree: Tree) -> list[Range]:
    """Tokens that are not punctuation; a hyphenated word is one, and "don't" is two."""
    forms, joined, is_punct = tree.writing.forms, tree.writing.joined, tree.is_punct
    words = [(i, i + 1) for i in range(tree.size) if not is_punct[i]]
    if "-" not in forms:
        return words
    merged = words[:1]
    for start, end in words[1:]:
        if merged[-1][1] == start - 1 and forms[start - 1] == "-" and joined[start - 2] and joined[start - 1]:
            merged[-1] = (merged[-1][0], end)
        else:
            merged.append((start, end))
    return merged


@dataclass(frozen=True)
class Vocabulary:
    """The words that are written in letters: no number, symbol, address or possessive 's."""

    ranges: list[Range]
    texts: list[str]  # in lower case, with contractions spelt out
    content: list[int]  # this and the next two index the lists above
    rated: list[int]  # neither misspelt nor a name, so that their frequency says something about the writer
    misspellings: list[Range]


@once_per_tree
def find_vocabulary(tree: Tree) -> Vocabulary:
    forms, joined, tags, deps = tree.writing.forms, tree.writing.joined, tree.tag, tree.dep
    found = Vocabulary([], [], [], [], [])
    for word in find_words(tree):
        start, end = word
        last = end - 1
        form = forms[start] if start == last else "".join(forms[start:end])
        if form.isalpha():
            # spaCy cuts "dont" into "do" and "nt", which are spelt as one word and counted as two.
            is_cut = (joined[last] and not tree.is_punct[end]) or (joined[start - 1] and not tree.is_punct[start - 1])
        elif tags[start] != "POS" and form.replace("-", "").replace("'", "").isalpha():
            is_cut = start == last and form.lower() in _CLITICS
        else:
            continue
        index = len(found.texts)
        text = tree.word[start] if is_cut else form.lower()
        found.ranges.append(word)
        found.texts.append(text)
        if tags[last] in _CONTENT_TAGS and text not in _GRAMMAR_WORDS and deps[last] not in ("aux", "auxpass"):
            found.content.append(index)
        if is_cut and _lacks_apostrophe(tree, start):
            found.misspellings.append((start, end + 1))
        if is_english(text):
            if tags[last] not in _NAME_TAGS or form.islower():
                found.rated.append(index)
        elif not is_cut and not _is_name(tree, start, form):
            found.misspellings.append(word)
    return found


def _starts_sentence(tree: Tree, i: int) -> bool:
    return tree.sentences[tree.sentence_of[i]][0] == i


def _lacks_apostrophe(tree: Tree, i: int) -> bool:
    forms = tree.writing.forms
    if not tree.writing.joined[i] or not forms[i + 1].isalpha() or not forms[i].isalpha():
        return False
    return not is_english((forms[i] + forms[i + 1]).lower()) or forms[i + 1].lower() in ("nt", "s", "r")


def _is_name(tree: Tree, i: int, form: str) -> bool:
    """An unknown word is a name if it has a capital that the start of a sentence does not explain."""
    if form.isupper():
        return len(form) <= 5
    if not _starts_sentence(tree, i):
        return not form.islower()
    return tree.tag[i] in _NAME_TAGS and not is_near_common_word(form.lower())
