"""A rule for other languages: the same words around a different number, date or "not"."""

import re

from yantrik.language.words import word_set

from .model import Contradiction, Template

_PIECE = re.compile(r"\d+(?:[.:,/-]\d+)*|[\u3040-\u30ff\u4e00-\u9fff]|[^\W\d]+")
_FOREIGN = word_set("""der das ist sind und ein eine nicht kein keine ich mein meine um wir auf hat
    kostet le les est sont une je mon ne pas du des à el los las es está son una mi tiene del il è
    sono della di che não é uma meu minha het een niet mijn är och på jest nie się la""")
_CALENDAR = word_set("""januar februar märz april mai juni juli august september oktober november
    dezember montag dienstag mittwoch donnerstag freitag samstag sonntag janvier février mars avril
    juin juillet août septembre octobre novembre décembre lundi mardi mercredi jeudi vendredi samedi
    dimanche enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre
    diciembre lunes martes miércoles jueves viernes sábado domingo""")
_NEGATIONS = word_set("nicht nie ne n pas jamais no nunca não non niet inte не 不 没")
_ENGLISH = word_set("the is are was has have of to and with for at my on it not from by")
# One of these alone proves nothing: "Los Angeles", "9am EST".
_ALSO_ENGLISH = word_set("los las la le el est son hat mi um mon di il du des del es ne jest")
_NOW = frozenset({"jetzt", "nun", "mehr", "maintenant", "ahora", "ya", "agora", "теперь"})
_LAST_LATIN_LETTER = "\u024f"


def read_template(sentence: str) -> Template | None:
    """The template of a sentence that is not English."""
    pieces = _PIECE.findall(sentence.lower())
    other_script = sum(piece[0] > _LAST_LATIN_LETTER for piece in pieces) * 2 > len(pieces)
    foreign = _FOREIGN.intersection(pieces)
    is_foreign = (foreign - _ALSO_ENGLISH or len(foreign) > 1) and _ENGLISH.isdisjoint(pieces)
    if not other_script and not is_foreign:
        return None
    frame: list[str] = []
    values: list[str] = []
    for at, piece in enumerate(pieces):
        # A number in the opening words names the subject, as in "Ticket 41 ist erledigt".
        names_subject = at <= 2 and len(pieces) - at > 2
        if (piece[0].isdigit() or piece in _CALENDAR) and not names_subject:
            values.append(piece)
            frame.append("#")
        elif piece not in _NEGATIONS and piece not in _NOW:
            frame.append(piece)
    return Template(tuple(frame), tuple(values), not _NEGATIONS.isdisjoint(pieces), sentence)


def compare_templates(older: Template, newer: Template) -> Contradiction | None:
    if older.frame != newer.frame or len(older.frame) - len(older.values) < 2:
        return None
    changed = [
        (old, new) for old, new in zip(older.values, newer.values, strict=True) if old != new
    ]
    if older.negated != newer.negated:
        reason = f'"{older.text}" against "{newer.text}"'
        return None if changed else Contradiction("negation", reason)
    # With two differences, one is likely the scope of the other.
    if len(changed) == 1 and not older.negated:
        return Contradiction("value", f'"{changed[0][0]}" against "{changed[0][1]}"')
    return None
