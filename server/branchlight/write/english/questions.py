"""What a question to a collaborator or a helper asks, where its code would read badly as a sentence."""

import re

from branchlight.solve.values.ordinary import singular
from branchlight.source.identifiers import words
from branchlight.write.english.phrases import Phrase, plain, say_value
from branchlight.write.english.words import infinitive

_STORED = re.compile(
    r"(?:this\.)?([a-z]\w*?)(?:Repository|Repo|Dao|DAO|(?<=s)(?=\.existsBy))\.exists(?:By(\w+))?\(.*\)"
)
_EXISTS = re.compile(r"(?:[\w.]+\.)?(?:is)?([a-zA-Z]\w*?)Exists?\(.*\)")
_COUNTS = re.compile(r"[\w.]+\.count([A-Z]\w*?s)(?:(?:By|For)[A-Z]\w*)?\(.*\) (==|>|!=) 0")
_VALIDATES = re.compile(r"(?:.*?([A-Z][a-z]+)Validator(?:\(\))?|[\w.]+)\.isValid\(([\w.]+(?:\(\))?)[,)].*")
_JUDGES = re.compile(r"is([A-Z]\w*?)(Invalid|Valid|[A-Z][a-z]+ed)\((.+)\)")
_ADVERBED = re.compile(r"(only|already|still)([A-Z][a-z]+s)([A-Z]\w*)\((\w+)\)")


def say_question(condition: str, holds: bool) -> Phrase | None:
    exists, negation = "exists" if holds else "does not exist", "" if holds else "not "
    if found := _STORED.fullmatch(condition):
        thing, key = _spaced(singular(found[1])), _spaced(found[2] or "id")
        if key == "id":
            return Phrase(f"the {thing} {exists}", f"{thing} {exists}")
        return Phrase(f"the {thing} with that {key} {exists}", f"{key} {exists}")
    if (found := _EXISTS.fullmatch(condition)) and words(found[1])[0] not in ("check", "does", "has"):
        return Phrase(f"the {_spaced(found[1])} {exists}", f"{_spaced(found[1])} {exists}")
    if found := _COUNTS.fullmatch(condition):
        return plain(f"{'no ' * (holds == (found[2] == '=='))}{_spaced(found[1])} exist")
    if found := _VALIDATES.fullmatch(condition):
        return say_value(found[2]) + f"is {negation}valid {(found[1] or '').lower()}"
    if (found := _JUDGES.fullmatch(condition)) and words(found[1])[0] in words(found[3]):
        verdict = "valid" if found[2] == "Invalid" and not holds else f"{negation}{found[2].lower()}"
        return plain(f"{_spaced(found[1])} is {verdict}")
    if found := _ADVERBED.fullmatch(condition):
        verb = found[2].lower()
        does = f"{found[1]} {verb}" if holds else f"does not {found[1]} {infinitive(verb)}"
        return plain(f"{found[4]} {does} {_spaced(found[3])}")
    return None


def _spaced(name: str) -> str:
    return " ".join(words(name))
