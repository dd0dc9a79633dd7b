"""English function words and verbs. Entries are split at spaces; "_" joins a phrase."""

FUNCTION_WORDS = {
    "a": "a an some another one_of a_few several a_lot_of lots_of a_bit_of",
    "the": "the his her its their our this these those",
    "self": "i me myself my mine the_user",
    "we": "we us you everyone everybody",
    "pronoun": "he she it they",
    "vague": "your yours there's what how who that that's something someone",
    "be": "am is are be been being remains remain",
    "was": "was were",
    "have": "has have",
    "aux": "do does will shall must should can ought_to has_to have_to need_to needs_to going_to",
    "did": "did had",
    "not": "not never no none neither nor nobody no_one nothing cannot without",
    "ceased": "no_longer used_to formerly no_more",
    "and": "and or plus & as_well_as",
    "link": """in on at to for from with by of as into onto under over via per near inside
        through during after before until till when while if unless within between behind above
        below across against except outside than every each out_of next_to @
        for/in_favour_of/in_favor_of""",
    "instead": "instead_of rather_than in_place_of",
    "break": """but because since so although though whereas which however due_to thanks_to
        ; — – -- - ( )""",
    "change": """now nowadays these_days anymore any_more any_longer instead from_now_on as_of
        going_forward henceforth actually after_all recently new newly correction update updated
        latest turns_out effective scratch_that change_of_plan change_of_plans""",
    "also": "also too as_well additionally in_addition again sometimes occasionally",
    "only": "only exclusively solely strictly",
    "always": "always all any everything everywhere anything at_all ever",
    "hedge": """maybe might may could would perhaps possibly probably wonder wondering hope hopes
        hoping wish wishes considering thinking_about thinking_of someday one_day dreams_of
        wants_to_visit want_to_visit""",
    "filler": """mid end_of very really just still quite pretty currently current usually normally
        typically generally mostly mainly exactly approximately roughly around about please already
        there here then well fully completely totally definitely officially finally right_now
        at_the_moment at_present in_fact of_course back up out down yet even much both him them
        sharp o'clock absolutely entirely simply often regularly ok okay yes yeah yep thanks sure
        hey hi wow oh btw fyi total in_total by_default for_now so_far severely strongly permanently
        a_lot by_the_way""",
}

CONTRACTIONS = {
    "can't": "can not",
    "won't": "will not",
    "shan't": "shall not",
    "ain't": "is not",
    "cant": "can not",
    "wont": "will not",
    "dont": "do not",
    "doesnt": "does not",
    "didnt": "did not",
    "isnt": "is not",
    "arent": "are not",
    "im": "i am",
    "ive": "i have",
    "cannot": "can not",
    "let's": "we will",
    **{f"{word}'s": f"{word} is" for word in ("he", "she", "it", "that", "there", "what", "who")},
}
CLITICS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}

# Words before a colon that name the kind of note and not its speaker or topic.
LABELS = """note update decision reminder fyi correction todo fact rule preference important
    policy convention edit change news psa warning tip insight user me"""

VERBS = """abandon accept activate add adopt adore agree allow answer apply approve archive arrive
    ask assign attend avoid back bake ban base belong bill bind block book boot bump cache call
    cancel cap carry chair change charge check climb close coach collect come commence commit
    commute compile complete compress confirm connect consist contain convert cook cost cover crash
    create cycle dance date deactivate decide decline decrease default delay delete deliver deny
    depart depend deploy deprecate design detest develop die disable dislike ditch downgrade drop
    earn employ enable encrypt end enforce enjoy exclude exercise expect expire expose extend fail
    feed file finish fire fix follow format found generate graduate grant handle happen hash hate
    head help hike hire hold host include increase indent install invest join land last launch learn
    license like limit lint listen live load locate lock log look love lower maintain manage marry
    measure mentor merge migrate miss mount move name need offer omit open operate order own paint
    park pass permit pick pin plan play point postpone practice practise prefer present print
    process produce prohibit promote provide publish pull push raise reach rebase receive record
    reduce refuse reject release relocate remove rename render renew rent reopen replace reply
    report require reschedule reside resign restart retain retire retry return review roll rotate
    save scale schedule seat serialize serve ship sign skip smoke source squash start stay stop
    store stream study submit succeed supervise supply support swap switch sync talk target test
    track trade train transfer travel treat trigger trust turn update upgrade use visit wait walk
    organise organize coordinate volunteer want watch water weigh work"""

IRREGULAR_VERBS = """become:became begin:began,begun break:broke,broken bring:brought build:built
    buy:bought catch:caught choose:chose,chosen come:came cut:cut do:done draw:drew,drawn
    drink:drank,drunk drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed feel:felt
    fly:flew,flown forbid:forbade,forbidden forget:forgot,forgotten get:got,gotten give:gave,given
    go:went,gone grow:grew,grown hear:heard hold:held keep:kept know:knew,known lead:led
    leave:left lose:lost make:made mean:meant meet:met oversee:oversaw pay:paid put: quit:quit read:
    rewrite:rewrote,rewritten ride:rode,ridden rise:rose,risen run:ran say:said see:saw,seen
    sell:sold send:sent set: sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent
    stand:stood swim:swam take:took,taken teach:taught tell:told think:thought wake:woke,woken
    wear:wore,worn win:won write:wrote,written"""

# Base forms of verbs that more often act as nouns, as in "Deploy window is 2pm".
NOUNS_FIRST = """back base bill book build cache call change charge check commit cost date default
    deploy design end file fix format head host launch license limit lint load lock log merge name
    order park pass plan point pull record release rent report retry return review schedule seat
    start store stream support sync target test train transfer travel update water work"""

# Verbs that only introduce a statement: "Nora said she is vegan".
REPORTING = """say mention think believe remember note state explain confirm clarify decide agree
    mean"""
