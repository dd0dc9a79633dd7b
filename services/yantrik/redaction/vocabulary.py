"""Word classes that the rules for sentences share."""

from yantrik.language.words import word_set

# A password can be any word, but few words are used to describe one, so those are listed instead.
# Regular participles are left out: `remarks.describes` knows them by their ending.
_GRAMMAR = """
    a an the this that these those it its my our your his her their in on at by of to for from with
    without under over inside behind within via per as and or but if so not no never always only
    also too very still now just same different what whatever where which who how why when is are
    was were be been being has have had can cannot must should will may one any some all each every
    there here then else elsewhere somewhere nowhere anywhere everywhere something anything nothing
    everything either neither both other another mine yours ours theirs hers like out up off down
    back before after about again already often sometimes soon later today tomorrow yesterday
    tonight ago yet once twice first last next more most less least much many few enough way quite
    rather pretty kinda sorta super almost maybe perhaps above below beneath underneath upstairs
    downstairs online offline outside near instead anyway however because though please thanks you
    they them him she we me i two three four five six seven eight nine ten eleven twelve sixteen
    twenty does doesn't don't isn't wasn't won't can't didn't n/a etc tba tbc daily weekly monthly
    quarterly yearly annually regularly periodically manually automatically securely correctly
"""
_VERBS = """
    see ask use check get set reset change rotate read run keep store enter type contact look need
    needs expires changes rotates lives goes contains works fails comes starts ends login log access
    connect unlock open expire prevent avoid continue proceed match matches work fail update add fix
    remove delete create generate send save share call text email verify confirm validate provide
    specify choose pick try retry make leave copy paste find follow refer decrypt encrypt sign
    kept sent known unknown written hidden shown given taken forgotten stolen lost gone held made
    chosen broken put left stuck found told built hung split spelt overwritten forbidden forgot done
    missing working expiring changing failing leaking pending rotating showing syncing coming
    following matching annoying confusing embarrassing sharing hashing handling cracking testing
    nothing lacking
"""
_QUALITIES = """
    wrong right correct incorrect invalid valid weak strong long short simple complex easy hard good
    bad fine ok okay safe unsafe secure insecure secret private public blank old new default random
    unique common sensitive mandatory necessary unnecessary important available unavailable visible
    invisible temporary permanent confidential identical similar due overdue plain plaintext
    cleartext clear minimum min max maximum ready present absent current stale obsolete manual
    automatic lowercase numeric uppercase alphanumeric longer shorter stronger weaker better worse
    best worst great awful rubbish garbage trash junk crap lame dumb stupid silly ugly obvious
    trivial ridiculous ancient tricky difficult tough decent solid robust lengthy huge tiny big
    small active inactive live dead void static dynamic constant local global personal separate
    standard normal usual generic custom original initial previous final optional essential critical
    crucial vital irrelevant sufficient insufficient adequate compliant consistent incomplete
    complete illegal legal free unreadable ambiguous redundant implicit explicit internal external
    ephemeral persistent opaque binary ascii unicode hex intact successful unsuccessful unused
    overkill gibberish nonsense toast history legacy basic equal fresh popular possible false true
"""
_TOPICS = """
    flag flags option options argument arguments parameter parameters switch value field fields
    prompt policy policies manager managers password passwords passphrase passwd pass pwd token
    username user name key keys vault keychain keyring bitwarden lastpass keepass keepassxc dashlane
    nordpass enpass bcrypt scrypt part hint hints hash hashes file files rule rules length strength
    requirement requirements recovery rotation expiry expiration protection authentication auth
    encryption validation verification confirmation management storage security support help page
    form screen dialog box input link links list entry entries issue issues problem problems error
    errors bug bugs failure mismatch leak breach question questions reminder request generator
    setup settings characters chars letters digits numbers symbols words sticker card notebook
    drawer fridge note notes info details data variable example format method sso oauth ldap saml
    kerberos passkey passkeys credentials changeit placeholder flow feature stuff thing trouble
    provider helper handler checker meter toggle
    property properties grant callback attribute column varchar char boolean integer enum
"""
_OTHER_LANGUAGES = """
    falsch richtig korrekt ungültig gültig abgelaufen erforderlich leer sicher unsicher schwach
    stark geheim lang kurz neu alt weg nicht zu im noch sehr ein eine das der die mein dasselbe
    gespeichert geändert gesetzt gesperrt bekannt unbekannt vergessen nötig notwendig gleich
    incorrecta correcta obligatoria necesaria segura insegura débil fuerte inválida válida secreta
    larga corta nueva vieja misma muy demasiado la el una un opcional requerida caducada vacía
    erronea errónea temporal fácil difícil diferente
    obligatoire requis invalide valide faible fort vide expiré erroné trop dans le les très même
    facultatif nécessaire perdu oublié changé enregistré sûr court inconnu bon mauvais
    incorreta correta obrigatória necessária fraca forte vazia expirada errada muito mesma uma
    sbagliata corretta obbligatoria scaduta debole sicura vuota troppo richiesta errata non
    onjuist fout verkeerd verlopen verplicht vereist leeg zwak sterk veilig ongeldig niet
    неверный неверен неправильный верный пустой пуст истёк истек устарел изменён изменен слабый
    надёжный надежный сложный простой обязателен тот не это секрет
    błędne nieprawidłowe wymagane puste poprawne słabe fel felaktigt ogiltigt tomt yanlış geçersiz
"""
DESCRIBING = word_set(_GRAMMAR + _VERBS + _QUALITIES + _TOPICS + _OTHER_LANGUAGES)

# What people have an account with. "Netflix password" is somebody's; "the password" may be a
# manual's. Other names count by their capital letter or by "my".
ACCOUNTS = word_set("""
    wifi wi-fi wlan ssid hotspot router modem nas laptop computer pc mac macbook ipad iphone tablet
    printer bank banking email e-mail mail work school home office guest admin root vpn portal
    netflix gmail google spotify amazon apple icloud outlook hotmail yahoo facebook instagram insta
    twitter tiktok snapchat reddit linkedin discord slack zoom github gitlab dropbox paypal ebay
    steam xbox playstation psn nintendo disney hulu hbo youtube twitch microsoft windows uber airbnb
""")

# "Password" in other languages.
_TRANSLATIONS = """
    passwort kennwort contraseña contrasena mot_de_passe senha wachtwoord palavra-passe hasło haslo
    lösenord passord adgangskode salasana heslo jelszó şifre parola kata_sandi mật_khẩu пароль
    κωδικός_πρόσβασης كلمة_المرور كلمة_السر סיסמה पासवर्ड
    密码 密碼 口令 パスワード 비밀번호
"""
TRANSLATIONS = tuple(sorted(word.replace("_", " ") for word in word_set(_TRANSLATIONS)))
