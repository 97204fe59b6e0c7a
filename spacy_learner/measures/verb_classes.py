"""Verbs by what may follow them. Inflected forms are listed, since the fast parsing path has no lemmas."""


def _inflected(regular: str, irregular: str = "") -> frozenset[str]:
    forms = set(irregular.split())
    for verb in regular.split():
        stem = verb.removesuffix("e")
        forms |= {verb, f"{verb}s", f"{verb}es", f"{verb}ing", f"{stem}ed", f"{stem}ing"}
        forms |= {f"{verb}{verb[-1]}ed", f"{verb}{verb[-1]}ing", f"{verb[:-1]}ies", f"{verb[:-1]}ied"}
    return frozenset(forms)


CAUSATIVES = _inflected("make let help", "made")
SMALL_CLAUSE_VERBS = CAUSATIVES | _inflected(
    "have get keep see hear watch feel find want need like consider leave notice allow deem render call",
    "has had got gotten kept saw seen heard felt found left",
)
REPORTING_VERBS = _inflected(
    "say tell ask reply answer add explain state write claim argue shout cry whisper yell note remark report think "
    "continue exclaim mutter declare announce insist suggest warn admit conclude observe recall murmur wonder quote",
    "said told wrote written thought",
)
# These take a clause as their object without "that".
CLAUSE_TAKING_VERBS = REPORTING_VERBS | _inflected(
    "know believe feel hope wish guess mean see show prove realize realise understand agree disagree suppose assume "
    "imagine remember forget learn find hear notice decide expect promise bet doubt swear ensure recommend consider "
    "figure mention discover pretend seem appear indicate reveal guarantee trust fear worry recognize recognise "
    "estimate predict confirm deny acknowledge propose demand request teach remind convince assure reckon suspect "
    "matter prefer belive beleive",
    "knew known felt meant saw seen shown proven understood forgot forgotten learnt found heard swore taught",
)
CLAUSE_TAKING_ADJECTIVES = frozenset(
    "sure glad happy afraid sorry certain clear true important possible aware likely obvious confident proud "
    "surprised lucky sad worried better".split()
)
FORMS_OF_BE = frozenset("be am is are was were been being 's 'm 're".split())
