"""Recognising talk that matters only for the moment.

"Thanks! Run the tests" is a request. One lasting clause, as in "Thanks! Always run the tests",
makes the whole text worth keeping.
"""

import re

from yantrik.language.sentences import split_sentences

_QUESTION = "a question"
_REQUEST = "a one-off request"
_NARRATION = "an agent's narration"
_PLEASANTRY = "a greeting or acknowledgement"

_MAX_CHARACTERS = 1200  # a longer text is never chatter


def _any_of(phrases: str) -> str:
    """Join comma-separated patterns into one alternation, longest first."""
    options = [" ".join(phrase.split()) for phrase in phrases.split(",")]
    return f"(?:{'|'.join(sorted(options, key=len, reverse=True))})"


_SOCIAL = _any_of("""
    o+k+(?:ay|ey)?, kk?, yes+, yeah?, yep, yup, y, n, no+, nope, nah, sure(?: thing)?, fine, right,
    alright, all right, cool, nice(?: one)?, great, good, perfect, awesome, excellent, amazing,
    brilliant, lovely, wonderful, wow, oh+, ah+a?, hm+, um+, uh+, huh, o+ps, whoops, ugh, lol,
    (?:ha)+h?, well, so, and, but, then, now, also, actually, anyway, please, pls, maybe, exactly,
    correct, indeed, agreed, absolutely, certainly, definitely, of course, interesting, weird, hi+,
    hello, hey+, hiya, howdy, yo, greetings, (?:good )?(?:morning|afternoon|evening|night),
    (?:good ?)?bye, see (?:you|ya)(?: later| tomorrow| soon)?, talk (?:to you )?(?:later|soon),
    take care, cheers, (?:many )?thanks?(?: you)?(?: a lot| a ton| a million| so much| very much)?,
    thx, ty, tia, again, there, all, everyone, team, mate, man, buddy, folks, claude, gemini, codex,
    for (?:the|your|all the|all your) (?:quick )?(?:help|fix|update|explanation|patience|time),
    for (?:that|this|now|today|helping|everything|checking|clarifying|letting me know),
    (?:much )?appreciated?(?: it)?, sorry(?: about that)?, my (?:bad|mistake), apologies,
    no (?:problem|worries|rush), np, never ?mind, nvm, got it, gotcha, understood, noted, will do,
    on it, i (?:see|agree|understand|guess|think so), idk, (?:i'm )?not sure, i don't know, lgtm,
    sgtm, brb, ack, roger(?: that)?, (?:all )?done, wait, hold on, hang on, fair enough, go on,
    (?:one|just a|give me a) (?:sec|second|moment|minute), go ahead, go for it, carry on,
    keep going, continue, proceed, next, ready, that's (?:it|all), all (?:good|set), you too,
    (?:that |this |it )?(?:sounds|looks|seems) (?:good|great|fine|right|like a plan)(?: to me)?,
    (?:that |this |it )?(?:makes sense|works|worked|helps|helped|did it|did the trick)(?: for me)?,
    (?:that |this |it )?(?:still )?(?:didn't|doesn't|does not|did not) (?:work|help),
    (?:it's )?still (?:broken|failing|not working), same (?:error|thing|here),
    (?:that's|that is|this is|that was) (?:really |very )?(?:great|fine|good|perfect|helpful|odd),
    that's (?:not )?(?:right|wrong|correct|better|weird|strange|what i (?:meant|wanted|needed)),
    (?:good|great|nice|excellent) (?:job|work|idea|point|catch|question|call|luck|stuff), well done,
    you're (?:absolutely |quite )?(?:right|welcome|correct|the best), (?:happy|glad) to help,
    have a (?:good|great|nice) (?:day|one|night|weekend|evening), nice to meet you, why not,
    let's (?:do (?:it|this|that)|go), that's (?:exactly|just) what i (?:meant|wanted|needed),
    (?:that|this|it) (?:doesn't|does not) (?:look|seem) right, thinking, hope (?:this|that) helps,
    found it, wrong (?:window|chat|tab), no wait, i can (?:help(?: you)? with|do) (?:that|this),
    (?:all |the )?(?:tests|checks|build) (?:now )?(?:pass(?:e[sd])?|succeeded|failed)(?: now)?,
    how are you(?: doing)?(?: today)?, what's up, hola, gracias, muchas gracias, vale, s[ií],
    buenos días, buenas(?: tardes| noches)?, adiós, perfecto, de acuerdo, bonjour, salut,
    merci(?: beaucoup)?, oui, non, d'accord, hallo, danke(?: schön| dir)?, vielen dank, ja, nein,
    alles klar, guten (?:morgen|tag|abend), tschüss, ciao, grazie(?: mille)?, olá,
    (?:muito )?obrigad[oa], bom dia, привет, спасибо, большое, да, нет, хорошо, ок, ладно, понятно,
    你好, 您好, 谢谢你?, 好的?, 嗯+, 收到, 明白了?, 再见, 继续, 是的, こんにちは,
    おはよう(?:ございます)?, ありがとう(?:ございます|ございました)?, はい, 了解(?:です|しました)?,
    わかりました, 안녕하세요, 감사합니다, 네, नमस्ते, धन्यवाद, ठीक है, شكرا, مرحبا
""")
_ONLY_SOCIAL = re.compile(rf"(?:{_SOCIAL}(?:[\s,.!:;…，。！、—–]++|$))*+")
# Without a comma after it, "good" or "morning" may be the start of a fact.
_OPENING = re.compile(
    rf"(?:(?:{_SOCIAL}|first|finally|by the way|btw|quick question)[,!:，、]\s*+"
    r"|(?:ok(?:ay)?(?: cool| great)?|so|and|but|then|now|also|please|pls|hey|hi|yes|yeah|actually"
    r"|thanks|btw) ++)*+"
)

_VERB = _any_of("""
    run, re-?run, fix, check, show, tell, give, list, open, close, read, write, rewrite, create,
    make, add, remove, delete, update, change, rename, move, copy, find, search, grep, look,
    explain, describe, summari[sz]e, translate, refactor, implement, debug, test, build, rebuild,
    deploy, commit, push, pull, merge, rebase, revert, undo, redo, retry, try, install, uninstall,
    upgrade, restart, start, stop, kill, clean, tidy, format, lint, review, help, generate, print,
    display, go, do, take, get, fetch, send, put, apply, bump, investigate, figure, continue,
    finish, compare, convert, replace, draft, edit, verify, double-check, execute, scan, analy[sz]e,
    simplify, ship, optimi[sz]e, improve, split, sort, count, walk, roll, set up, download, upload,
    save, paste, drop, cancel, repeat, shorten, extract, comment, inspect, resolve, switch, scroll,
    suggest, calculate
""")
# Many verbs are also nouns ("Build takes 4 minutes"), so a request must have an object like this.
_OBJECT = _any_of("""
    the, this, that, these, those, it, them, me, us, a, an, my, our, your, all, some, any, another,
    everything, again, up, out, back, over, at, into, through, if, whether, why, what, how, where,
    which, and, please, now, here, ahead, tests?, unit, files, changes, line \\d+, for, to \\w+$
""")
_IMPERATIVE = re.compile(rf"(?:just |go |quickly )?{_VERB}(?: {_OBJECT}(?![\w-])|$)")
_SHORT_IMPERATIVE = re.compile(
    r"(?:run|re-?run|fix|open|read|show|explain|refactor|summari[sz]e|delete|install|restart"
    r"|check|update|rename|add|remove|list|find|write|implement) \S++(?: \S++)?(?: please)?$"
    r"|rename \S++ to \S++$"
)
_POLITE = re.compile(
    r"(?:can|could|would|will) (?:you|u)\b|i(?: need| want|'d like| would like) you to\b|help me\b"
    r"|(?:tell|show|give) me\b|请(?:帮|你)|帮我"
)
_BARE_COMMAND = re.compile(
    r"(?:ls|pwd|cd|clear|exit|quit|whoami|git (?:status|diff|log))(?: [-./~]\S*+)*+$"
    r"|/(?:help|clear|compact|exit|quit|init|model|status|resume|review)$"
)
_AUXILIARY = (
    r"(?:is|are|was|were|do|does|did|can|could|should|would|will|shall|has|have|am)(?:n't)?"
)
_ASKING = re.compile(
    rf"(?:what|where|when|why|who|how|which)(?:'s|s|'re| {_AUXILIARY})\b"
    rf"|(?:what|which|how (?:many|much|long|often)) (?:(?!i |we |you )\w++ )?{_AUXILIARY}\b"
    r"|(?:is|are|was|were|does|did|can|could|should|would|will|shall|am)(?:n't)? "
    r"(?:i|you|we|it|there|this|that|they|anyone)\b|(?:is|are|does|did) (?:the|my|our)\b"
    r"|(?:do|have) (?:i|you|we)\b|any (?:ideas?|thoughts)\b|(?:what|how) about\b|how come\b"
    r"|what happen(?:ed|s)\b(?!.* (?:is|was) )|who (?:wrote|made|owns|changed|broke) th"
    r"|i(?: wonder|'m wondering| was wondering)\b|¿|.*(?:吗|ですか|ますか)$"
)
_WORK = _any_of("""
    check, look, take a, take care, see, start, begin, run, re-?run, read, open, search, grep, try,
    fix, update, add, create, write, examine, inspect, investigate, verify, review, find, explore,
    analy[sz]e, make, implement, test, dig, proceed, continue, get, do, help, edit, apply, remove,
    think, debug, refactor, go ahead, move on, confirm, figure, list, install, commit, build,
    rebuild, wait
""")
_NARRATING = re.compile(
    r"(?:(?:first|next|finally) )?(?:let me\b|lemme\b"
    r"|(?:i'll|i will|i'm going to|i am going to|i need to|let's|let us)"
    rf"(?: now| first| also| just| quickly| then)*+ {_WORK}\b"
    r"|(?:i'm|i am) (?:now |still |just )?(?:check|look(?!ing for)|runn(?=ing the)|search|updat"
    r"|investigat|read(?=ing the)|try(?=ing again)|fix|examin)ing\b|i'm sorry\b"
    r"|(?:i'm )?(?:working on|thinking about) (?:it|that)$"
    r"|(?:check|look|runn|re-?runn|read|search|try|open|investigat|analy[sz]|updat|fix"
    r"|examin|verify|load|process|start|scann|fetch|creat|writ|apply|install|build|mov)ing"
    r"(?: (?:the|at|into|for|on|it|that|this|now|a|tests|through|again|about)\b|$)"
    r"|here(?:'s| is| are) (?:the|what|a|an|my|your)\b|i apologi[sz]e\b|feel free to\b"
    r"|i (?:can )?(?:see|found|understand) (?:the (?:issue|problem|bug|error)|it|what)"
    r"(?: now| here)?$"
    r"|i(?:'ve| have) (?:made|applied|finished|completed) (?:the|those|these|all the) \w++$"
    r"|i(?:'d| would) be (?:happy|glad) to\b|让我|我来)"
)

# What makes a request, a plan or a question a thing to keep.
_LASTING = re.compile(
    r"\b(?:always|never|whenever|every|each|from now on|going forward|in (?:the )?future|by default"
    r"|remember(?! (?:what|when|where|how|if|the|my)\b.*\?)|remind|keep in mind|note (?:that|down)"
    r"|don't forget|prefers?|decided|(?:as|the|our) (?:rule|default|policy|convention)|because"
    r"|(?:did you know|be aware) |daily|weekly|monthly|nightly|(?:mon|tues|wednes|thurs|fri|satur"
    r"|sun)days|call me)(?!\w)|记住|以后|总是"
)
_CONDITION = re.compile(
    r"\b(?:before|after|when|unless|until|only|instead|rather than|not|if(?! you (?:can|could))"
    r"|must|via|using|otherwise|without|at least|at most|first thing|so that|to avoid|since"
    r"|tomorrow|tonight|next (?:week|month|year)|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:in|by|on|of|\d) (?:jan|feb|march|apr|may|jun|jul|aug|sept|oct|nov|dec|q\d)\w*+)\b"
    r"|: \S|:\n|\b(?:with|from) (?:\S*[`/]|make |\S++ -)|\btests with\b|\s--\w"
    # A tool to use, an address, or a whole class of cases.
    r"|\bwith (?!me|it|this|that|them)\S++$|\w@\w|\bfor (?:all|any|new)\b"
    r"|(?<!the )(?<!this )(?<!that )(?<!it )\bfirst$|\bthe \d\d?(?:st|nd|rd|th)$"
    r"|\bfor (?!th|me|it|my|our|errors|typos|bugs|usages|references)(?:\S++ )?\S+s$"
    r"|\bto (?:fix|restart|deploy|reset|rebuild|regenerate|start|get|see|enable|clear)\b"
)
_STATEMENT = re.compile(
    r"\b(?:is|are|was|were|has|uses|needs|requires|takes|runs|lives|fails|fixes|fixed|breaks"
    r"|causes|caused|solved|helps|shows|showed|costs|means|makes|speeds|moved|expires|chose"
    r"|broke|resets|clears|deletes|drops|wipes|locks)\b(?!$)|\w's (?:on|at|in)\b"
    r"|\b(?!across|this)[a-z]{3,}s (?:the|an?|our|all|my)\b"
)
_EMBEDDED = re.compile(r"\b(?:if|whether|what|why|how|where|which|that|when|who|sure)\b.*")
_PAUSE = re.compile(r"(?<=；)|;\s| [—–-]{1,2} |—")  # divides as firmly as a full stop
_COMMA = re.compile(r", |，| \(| (?:but|so|and) (?=(?:can|could|what|how|where|why|is|do) )")
_EDGES = " \t.!…。！,，、:;*_~\"'()>-"
_EMOJI = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff\ufe0f\u200d]|:-?[)(dp](?!\\w)|^\\+1$")


def chatter_in(text: str) -> str | None:
    """Return the kind of chatter that the text is, or None if any part is worth keeping."""
    if len(text) > _MAX_CHARACTERS:
        return None
    kinds = []
    plain = _EMOJI.sub(" ", text.lower().replace("’", "'"))
    for sentence in split_sentences(_PAUSE.sub("\n", plain), at_every_stop=True):
        kind = _kind_of_sentence(sentence.strip(_EDGES))
        if kind is None:
            return None
        kinds.append(kind)
    return next((kind for kind in kinds if kind != _PLEASANTRY), _PLEASANTRY)


def _kind_of_sentence(sentence: str) -> str | None:
    rest = _without_opening(sentence.rstrip("?？؟!"))
    if not any(map(str.isalnum, rest)):
        return _PLEASANTRY
    if sentence.rstrip("!").endswith(("?", "？", "؟")):
        return None if _states_while_asking(rest) else _QUESTION
    if _LASTING.search(rest):
        return None
    first, *others = _COMMA.split(rest)
    if any(_is_statement(clause) for clause in others):
        return None
    if _ASKING.match(first) and not _POLITE.match(first):
        return None if ": " in rest or _is_cleft(first) else _QUESTION
    if _is_narration(first, rest):
        return _NARRATION
    return _REQUEST if _is_request(first, rest, sentence) else None


def _without_opening(sentence: str) -> str:
    opening = _ONLY_SOCIAL.fullmatch(sentence) or _OPENING.match(sentence)
    return sentence[opening.end() :] if opening else sentence


def _is_cleft(clause: str) -> bool:
    """Whether a statement only starts like a question: "what's left is the migration"."""
    return len(re.findall(r"\b(?:is|was|are)\b|'s\b", clause)) > 1


def _is_narration(first: str, sentence: str) -> bool:
    if not _NARRATING.match(first):
        return False
    if first.startswith("let me know"):
        return True
    if first.startswith("let me"):
        return ": " not in sentence
    sentence = sentence.removesuffix(" first")  # the order of its own steps is no condition
    return not _CONDITION.search(_EMBEDDED.sub("", sentence)) and not _has_second_verb(sentence)


def _is_request(first: str, sentence: str, whole: str) -> bool:
    if _BARE_COMMAND.match(sentence):
        return True
    is_polite = "please" in whole and re.match(rf"{_VERB}\b", first)
    if not (is_polite or _POLITE.match(first) or _IMPERATIVE.match(first)):
        return bool(_SHORT_IMPERATIVE.match(sentence)) and not _is_note(sentence)
    # The "if" of "check if it works" sets no condition.
    sentence = re.sub(r"\b(check|see|me) (?:if|when)\b", r"\1 whether", sentence)
    return not _CONDITION.search(sentence) and not _has_second_verb(sentence)


def _is_note(sentence: str) -> bool:
    """Whether a short phrase starts with a noun: "fix version 2.4", "read replica lags"."""
    words = sentence.split()
    is_stated = len(words) == 3 and (words[2].endswith("s") or words[2][0].isdigit())
    return is_stated or ":" in sentence or bool(_CONDITION.search(sentence))


def _has_second_verb(clause: str) -> bool:
    """Whether the main clause has a verb besides its first word: "build takes 4 minutes"."""
    return _STATEMENT.search(_EMBEDDED.sub("", clause.partition(" ")[2])) is not None


def _is_statement(clause: str) -> bool:
    clause = _without_opening(clause)
    if _ASKING.match(clause) or _POLITE.match(clause) or _NARRATING.match(clause):
        return False
    if clause.startswith(("if ", "or ", "when ")):
        return False
    return _has_second_verb(clause) or bool(re.match(r"(?:we|i|my|our)\b\S*+ \S++ \S", clause))


def _states_while_asking(question: str) -> bool:
    """Whether a question also holds a fact or a rule: "we use Go now, can you fix the docs?"."""
    is_request = _POLITE.match(question) or question.startswith(
        ("remember", "did you know", "can we")
    )
    if is_request and _LASTING.search(question + "?") and "tell me" not in question:
        return True
    clauses = _COMMA.split(question)
    if len(clauses) == 1:
        return False
    has_chinese_lead = "，" in question and len(clauses[0]) > 6
    return has_chinese_lead or any(map(_is_statement, clauses)) or _opens_with_fact(clauses[0])


def _opens_with_fact(clause: str) -> bool:
    """Whether the clause before a question is long enough to be a fact, in any language."""
    asks = _ASKING.match(clause) or _POLITE.match(clause) or _IMPERATIVE.match(clause)
    frames = clause.startswith(("if ", "when ", "in ", "for ", "what ", "which ", "by the way"))
    return clause.count(" ") >= 3 and not asks and not frames
