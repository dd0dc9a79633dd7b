"""The small words by which gists.py reads a sentence. Stored hashes depend on these lists."""

from yantrik.language.words import MONTH_NAMES, WEEKDAYS, base_forms, word_set

# An agent writes "the user" or "they" where the person said "I".
PERSON = word_set("""
    i me mine myself we us ours you your yours user users person he him his she her hers they them
    their theirs himself herself themselves
    я мне меня мои мы пользователь пользователя ich mich mir mein meine nutzer benutzer
    je j'ai mon utilisateur yo mi usuario 我 用 户
""")
PREPOSITIONS = word_set("""
    about across after against around as at before behind between by during every for from in
    inside instead into near of on onto over per since than through to under until via with within
    without в во на с со у к о по из для mit im bei von zu fur avec dans en con para
""")
# What follows one of these has a role: "tea over coffee" is not "coffee over tea".
ROLES = word_set("after before from over than until without instead")
# Verbs that agents swap freely: "takes sertraline", "is on sertraline".
LINKS = word_set("be have do get take use keep go call name")
SKIPPED = word_set("""
    and but or so because that which who while although though this these those it its there here
    will would can could should shall must might also too very really just still already now
    currently actually apparently always ever any more longer anymore some please
    say tell mention note remember и der die das ein eine einen habe hat ist bin le la les un une
    est el una es 的 了 是
""")
NEGATIONS = word_set("""
    no not never none neither nor nobody nothing cannot dont doesnt didnt isnt wasnt arent wont cant
    не нет никогда нельзя nicht kein keine keinen nie niemals pas jamais nunca nao non niet geen
    لا لم لن ليس לא אין नहीं मत 不 没 沒 别 未 无
""")
# Words that reverse a statement, as a negation does.
REVERSALS = word_set("""
    stop stops stopped quit cancelled canceled avoid avoids banned forbidden disabled false untrue
    wrong incorrect off replaced switched
""")
RELATIVES = word_set("""
    mother father mum mom dad parent sister brother son daughter child wife husband partner friend
    cousin aunt uncle niece nephew grandmother grandfather neighbour neighbor colleague boss
""")
TIMES = frozenset(WEEKDAYS | MONTH_NAMES) | word_set("""
    today tomorrow yesterday tonight morning afternoon evening night noon midnight day week month
    year weekend spring summer autumn winter last next ago one two three four five six seven eight
    nine ten once twice christmas easter
""")
# Beside one of these, even three digits are a secret.
CODES = word_set("""
    pin code passcode password combination cvv cvc puk otp passport account card iban ssn
""")
BASE_FORMS = base_forms("""
    be:am,is,are,was,were,been,being have:has,had,having do:does,did,done,doing
    get:gets,got,gotten,getting take:takes,took,taken,taking use:uses,used,using
    keep:keeps,kept,keeping go:goes,went,gone,going call:called name:named say:says,said
    tell:tells,told mention:mentions,mentioned note:noted become:became begin:began,begun
    break:broke,broken bring:brought build:built buy:bought catch:caught choose:chose,chosen
    come:came drink:drank drive:drove,driven eat:ate,eaten fall:fell,fallen feel:felt fight:fought
    find:found fly:flew,flown give:gave,given grow:grew,grown hear:heard hide:hid,hidden hold:held
    know:knew,known lead:led leave:left lend:lent lose:lost make:made meet:met pay:paid
    ride:rode,ridden run:ran see:saw,seen sell:sold send:sent sit:sat sleep:slept
    speak:spoke,spoken spend:spent steal:stole,stolen teach:taught think:thought
    throw:threw,thrown wear:wore,worn win:won write:wrote,written
""")
