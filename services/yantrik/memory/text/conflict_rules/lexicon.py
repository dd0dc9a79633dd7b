"""What English words mean for a comparison. Entries are split at spaces; "_" joins a phrase."""

# Words that name one attribute or thing. The dictionary key stands for all of them.
SYNONYMS = {
    "home": "live reside residence based located location settle headquartered",
    "employer": """work_at work_for employer employed employed_by job_at job_with hired_by work_@
        teach_at""",
    "job": "job work_as occupation profession job_title title role career",
    "manager": "manager manage boss report_to supervisor supervise line_manager managed_by",
    "owner": """own owner ownership maintain maintainer responsible_for in_charge_of take_over
        look_after belong_to handle assigned_to assignee point_of_contact""",
    "lead": "lead leader head chair tech_lead team_lead head_up captain",
    "oncall": "on_call on-call oncall on_duty",
    "spouse": "spouse wife husband married_to",
    "partner": "partner girlfriend boyfriend dating fiance fiancee fiancé engaged_to",
    "name": "name call_me rename rebrand go_by codename nickname known_as titled",
    "birth": "born birthday birth birthplace date_of_birth birthdate dob",
    "origin": "originally come_from hail_from grow_up hometown native_of",
    "age": "age old aged",
    "study": "study major major_in majoring degree",
    "school": "school go_to_school attend enrolled study_at student_at",
    "car": "car drive vehicle",
    "phone": "phone mobile cell cellphone telephone smartphone phone_number mobile_number",
    "email": "email e-mail email_address",
    "doctor": "doctor gp physician",
    "favourite": "favourite favorite fave fav prefer preferred preference go-to",
    "port": "port listen bind",
    "price": "price cost fee charge pay priced fare",
    "salary": "salary earn wage income",
    "weight": "weight weigh",
    "height": "height tall",
    "deadline": "deadline due due_date",
    "expiry": "expire expiry expiration valid_until valid_for run_out ttl lapse",
    "timeout": "timeout time_out time-out",
    "retention": "retention retain",
    "limit": "limit threshold max maximum cap capped ceiling at_most up_to quota capacity",
    "minimum": "minimum min at_least",
    "start": "start begin kick_off kickoff commence",
    "end": "end finish conclude",
    "depart": "depart departure take_off leave_from depart_from",
    "arrive": "arrive arrival land",
    "release": "release launch ship go_live go-live go_out",
    "deploy": "deploy deployment",
    "need": "need require required mandatory compulsory requirement depend_on",
    "like": "like love enjoy adore fan fond keen",
    "visit": "visit been_to",
    "hear": "listen_to",
    "cooperate": "work_with",
    "tackle": "work_on",
    "allergy": "allergy allergic",
    "meeting": "meeting meet",
    "database": "database db datastore",
    "repo": "repo repository",
    "config": "config configuration",
    "doc": "doc documentation",
    "production": "production prod",
    "development": "dev development",
    "child": "child children kid",
    "mother": "mother mum mom",
    "father": "father dad",
    "license": "license licence driving_licence",
    "flat": "flat apartment",
    "people": "people person member employee staff headcount attendee guest",
    "colour": "colour color",
    "certificate": "certificate cert",
    "temperature": "temperature temp",
    "environment": "environment env",
    "directory": "directory dir folder",
    "auth": "auth authentication",
    "admin": "admin administrator",
    "dependency": "dependency deps",
    "kubernetes": "kubernetes k8s",
    "pr": "pr prs pull_request merge_request",
    "memory": "memory ram",
    "surgery": "surgery operation",
    "dose": "dose dosage",
    "timezone": "timezone time_zone",
    "retry": "retry reattempt",
    "ring": "goes_off ring",
    "holiday": "holiday vacation",
    "bike": "bike bicycle",
    "film": "film movie",
    "standup": "standup stand-up stand_up",
    "wifi": "wifi wi-fi",
    "password": "password passphrase passcode",
    "code": "code combination pin_code",
    "wake": "wake get_up wake_up",
    "sleep": "sleep bedtime go_to_bed",
    "answer": "answer reply response respond",
    "indent": "indent indentation",
    "move": "move relocate",
    "join": "join start_at sign_with",
    "buy": "buy purchase",
    "exam": "exam examination",
    "lesson": "lesson class",
    "salon": "hairdresser barber",
    "switch": """switch change migrate become convert transfer shift swap upgrade downgrade bump
        raise increase lower reduce decrease extend shorten postpone reschedule delay slip rise
        push_back bring_forward promote rewrite port_to go_up go_down adopt revise appoint elect""",
    "replace": "replace supersede",
    "stop": """stop quit give_up abandon ditch discontinue cease resign get_rid_of move_away_from
        move_off move_out""",
}

# The words on the right deny those on the left.
OPPOSITES = {
    "enabled": (
        "enable turn_on switch_on activate active",
        "disable turn_off switch_off off deactivate inactive",
    ),
    "allowed": (
        "allow permit permitted acceptable welcome fine",
        "forbid ban prohibit disallow block",
    ),
    "like": ("", "hate dislike detest loathe despise not_stand"),
    "need": ("", "optional unnecessary"),
    "open": ("open reopen", "closed shut"),
    "public": ("public publicly", "private privately"),
    "pass": ("pass succeed successful", "fail"),
    "working": ("functional operational healthy", "broken unhealthy out_of_order"),
    "online": ("online reachable", "offline unreachable"),
    "available": ("available in_stock", "unavailable out_of_stock sold_out"),
    "approved": ("approve accept grant", "reject decline deny refuse"),
    "included": ("include", "exclude omit"),
    "supported": ("support", "unsupported deprecated"),
    "alive": ("alive", "dead die pass_away"),
    "visible": ("visible", "hidden"),
    "awake": ("awake", "asleep"),
    "legal": ("legal", "illegal"),
    "temporary": ("temporary", "permanent"),
    "indoor": ("indoor indoors", "outdoor outdoors"),
    "quiet": ("quiet", "noisy loud"),
    "encrypt": ("encrypt", "plaintext plain_text cleartext"),
    "stateful": ("stateful", "stateless"),
    "occupied": ("occupied", "vacant"),
    "true": ("true", "false"),
    "safe": ("safe", "unsafe dangerous"),
    "sync": ("synchronous synchronously", "asynchronous asynchronously async"),
    "present": ("", "absent missing"),
    "good": ("good great", "bad terrible awful"),
    "easy": ("easy", "difficult"),
    "fast": ("fast quick", "slow"),
    "cheap": ("cheap", "expensive"),
    "full": ("full", "empty"),
    "stable": ("stable reliable", "unstable flaky unreliable"),
    "afraid": ("afraid scared terrified fear", "unafraid"),
    "confirmed": ("confirm go_ahead", "cancel cancelled canceled call_off"),
    "employer": ("", "unemployed jobless"),
    "owner": ("", "unmaintained unowned"),
}

# Stems that "un", "in", "non" and the like turn into their opposite.
NEGATABLE = """able aware certain comfortable compatible complete compressed correct documented
    encrypted happy insured known licensed limited locked mutable paid pinned protected published
    refundable resolved restricted secure sensitive signed smoker tested used valid verified
    visible furnished vaccinated subscribed authenticated installed muted friendly"""

# Words that add nothing to what a claim is about, so that one side may lack them.
LIGHT = """be have use get go set run take hold keep make put sit stay do happen occur schedule plan
    book place take_place fall come move switch replace choose pick decide agree settle_on select
    standardise standardize configure host store serve write build base power provide give work
    time date day number amount value size level rate count length duration version type
    kind brand model appointment meeting session event slot service server app application project
    system team company tool setting option feature flag mode status last next today tonight
    yesterday tomorrow week month year ago earlier later thing person default main
    primary one total whole regular usual standard stand measure contain consist read say tell
    want expect seem look turn found_out live_on period policy spend cover mark consider
    send following data name"""

# An attribute that has one value at a time.
SINGLE = """home employer job manager owner lead oncall spouse partner name birth origin age study
    school car phone email doctor favourite port price salary deadline password code address
    dentist vet landlord accountant therapist lawyer mentor coach teacher bank provider vendor
    supplier insurer carrier venue destination theme font branch region zone timezone url domain
    hostname host endpoint path directory folder bucket username handle id plate seat room desk
    gate floor colour format license licence language editor shell browser database framework
    runner linter formatter backend engine default primary main capital ceo cto cfo coo president
    director contact approver sponsor surname title gym pharmacy mother father laptop os model
    channel queue cluster registry algorithm strategy currency status priority level version
    plan tier breed nationality religion diet pronoun ssid network prefix topic office
    author founder"""

# Attributes of a person that a vaguer verb never stands in for.
PERSONAL = "home employer manager spouse partner birth origin study school name owner lead"

# Roles with one holder: "A owns billing" says who the owner of billing is.
ROLES = "owner lead manager oncall coach"

# Predicates that hold for any number of things at once.
LISTING = """trip like know speak support visit play learn read watch collect allergy interested
    include accept offer sell eat drink cook review attend try travel friend colleague sister
    brother cousin son daughter child aunt uncle neighbour neighbor hobby skill fluent good afraid
    shop talk help volunteer practice practise contribute integrate export import allow buy
    supported included allowed approved available compatible teach follow subscribe wear grow dance
    swim hike climb invest donate paint sing hear work_on show display depend
    member certified expose mention work_with"""

# Lists in which "now" means that one item took the place of another.
HABITS = "eat drink play wear shop teach follow subscribe volunteer"

# Work that one person does for one thing: "Sam runs the book club".
DUTIES = "run organise organize approved host coordinate direct oversee found write"

# What stops being true of a thing once it is removed or cancelled.
IN_USE = """available enabled supported confirmed subscribe member membership subscription exist
    installed"""

# Light verbs that keep their own meaning beside a more exact verb.
ACTIVITIES = "run write read build work serve host"

# Titles that many people hold at once.
KIN = """friend colleague sister brother cousin son daughter child aunt uncle niece nephew neighbour
    neighbor people client customer student teammate coworker hobby grandmother grandfather"""

# Predicates that list things, yet give each thing one number or one choice.
HAVING = "have need use owner take keep get make work run do go"

# Past events that happen once, so that two dates for them conflict.
ONCE = "birth found establish marry married graduate alive origin build hire join start name"

# Words that narrow a claim to one setting.
SCOPES = """production staging development test qa local sandbox preview canary weekday weekend
    morning afternoon evening night summer winter spring autumn breakfast lunch dinner personal
    backup secondary second first third previous former original minimum inbound outbound
    upload download frontend backend internal external student adult return ex"""

# A number after one of these names one of a series: "ticket 41".
SERIES = """ticket issue pr mr request bug deploy build run job invoice order incident sprint step
    phase chapter episode season lesson item task case migration patch commit part round batch
    note entry record experiment test story rfc adr question page volume module unit week day"""

# Words that a subject can do without: "the billing service" is "billing".
GENERIC = """time date day number amount value size level rate count length duration version type
    kind brand model appointment meeting session event slot service server app application project
    system team company tool setting option feature flag mode status next default main primary total
    whole regular usual standard name period policy schedule plan use set run year"""

# Attributes whose value is a name, and that are as often just described: "my car is old".
NAMED = """manager owner lead spouse partner car phone doctor dentist vet landlord accountant
    therapist lawyer mentor coach teacher bank gym pharmacy mother father laptop office school
    employer job database server host queue cluster backend engine room desk seat floor venue"""

# Nouns that a verb makes needless: "stays at the Okura" names a hotel.
VERB_NOUNS = {
    "home": "address",
    "end": "deadline",
    "write": "author",
    "found": "founder",
    "stay": "hotel accommodation",
    "sit": "desk seat",
    "join": "employer school",
    "fly": "flight airline",
    "teach": "teacher",
    "take": "dose dosage",
    "park": "spot space",
}

# Nouns that a type of value makes needless: "is at 10.0.4.12" names an address.
VALUE_NOUNS = {
    "price": "price budget",
    "weight": "weight dose",
    "length": "height distance",
    "temperature": "temperature",
    "period": "frequency interval cadence",
    "city": "city town",
    "country": "country",
    "address": "ip address url host hostname endpoint domain email link",
    "path": "path directory file",
}

# Common adjectives that have no telltale ending. Many can be true of one thing at once.
ADJECTIVES = """nice kind tall smart clever young age hard soft clean dirty quiet loud warm cold hot
    cool fun busy ready late early close far near strong weak heavy simple complex important urgent
    free fresh long short wide deep rich poor sick ill calm strict patient modern huge new clear
    good fast easy cheap full safe stable happy sad angry proud sweet tough rare common noisy"""
