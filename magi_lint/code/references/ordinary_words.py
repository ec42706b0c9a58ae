"""Tells an ordinary word with a capital from a project's name: "Violates ADR-2" from "Kubernetes ADR-2".

The two have one shape, so only a dictionary can. A word that it lacks may be a name: that turns an error into a warning
and leaves a line unwritten, and never the reverse. So no word belongs here that teams commonly give to a service.
"""

from magi_lint.base.pattern import pattern

_FUNCTION_WORDS = """
    a about accordingly after again against all along already also alternatively although always an and another any as
    assuming at because before behind beside besides between beyond both but by cf consequently currently despite did
    does during each either even every exactly except fixme following for from given hence here historically how however
    if in inside instead into is it its just let like meanwhile neither never no nor not note now of on once only or
    originally otherwise our outside over per previously pre post rather ref regarding see since so specifically still
    than that the their then there therefore these this those though through thus to todo under unless unlike until upon
    versus via was what when whenever where whereas whether which while why with within without yet
    siehe ver voir zie
"""
#: Verbs in their plain form, and the nouns that label a remark. Only the start of a sentence explains their capital.
_OPENING_WORDS = """
    accept add address adopt affect allow amend append apply assert assume avoid break bypass change check cite clarify
    clear close compare complement complete confirm consider consult contradict correct cover create define delete
    deprecate describe document drop enable encode enforce ensure establish execute explain extend finish fix flip
    follow formalise formalize fulfil fulfill guard honor honour ignore implement inherit integrate introduce keep
    leverage maintain make mark match meet mirror modify narrow need obey observe override pin prefer preserve promote
    protect prove read record reference refine reflect reject relax remember remove reopen replace require resolve
    respect restore retain retire reuse reverse revert review revise revisit satisfy sharpen skip supersede support test
    tighten treat undo update uphold use validate verify violate weaken widen write
    background caution context decision existing hack important nb new old original rationale reason source warning
"""
_ANYWHERE, _OPENING = frozenset(_FUNCTION_WORDS.split()), frozenset(_OPENING_WORDS.split())
_DOUBLED = pattern(r"(\w)\1$")
#: Each ending, with what the plain form has in its place.
_ENDINGS = (
    ("s", ""),
    ("ies", "y"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("sses", "ss"),
    ("xes", "x"),
    ("ing", ""),
    ("ing", "e"),
    ("ed", ""),
    ("ed", "e"),
    ("ied", "y"),
)


def is_ordinary(word: str, *, opens_sentence: bool) -> bool:
    word = word.lower()
    if word in _ANYWHERE or not opens_sentence:
        return word in _ANYWHERE
    plain = {word, *(word.removesuffix(ending) + end for ending, end in _ENDINGS if word.endswith(ending))}
    return not _OPENING.isdisjoint({*plain, *(_DOUBLED.sub(r"\1", it) for it in plain - {word})})
