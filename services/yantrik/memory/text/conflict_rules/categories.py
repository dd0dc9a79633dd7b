"""Sets of alternatives: naming one member usually rules out the others.

"/" joins the spellings of one member and "_" joins a phrase. A member written with a capital is
also a common word, and counts only where the text capitalises it too.
"""

CATEGORIES = {
    "database": """postgres/postgresql/pg mysql mariadb sqlite mongodb/mongo dynamodb cassandra
        oracle sql_server/mssql cockroachdb duckdb clickhouse couchdb firestore snowflake bigquery
        redshift""",
    "cache": "redis memcached valkey",
    "queue": "kafka rabbitmq sqs nats pulsar activemq",
    "language": """python java javascript/js typescript/ts Go/golang rust ruby php c# c++ kotlin
        swift scala elixir haskell perl zig dart clojure""",
    "framework": "react vue angular svelte django flask fastapi rails laravel next.js Express",
    "package": "npm pnpm yarn bun pip poetry uv conda pipenv",
    "builder": "webpack vite rollup esbuild parcel maven gradle bazel cmake meson",
    "runner": "pytest unittest jest vitest mocha cypress playwright selenium",
    "linter": "ruff flake8 pylint eslint biome",
    "editor": """vim neovim/nvim emacs vs_code/vscode/visual_studio_code intellij pycharm sublime
        zed helix nano Cursor""",
    "shell": "bash zsh Fish powershell nushell",
    "browser": "firefox chrome safari Edge Brave chromium vivaldi",
    "os": "Windows macos ubuntu debian fedora Arch nixos centos rhel alpine freebsd android ios",
    "cloud": """aws/amazon_web_services gcp/google_cloud azure hetzner digitalocean heroku vercel
        netlify fly.io cloudflare linode on-prem/on-premises""",
    "ci": "jenkins github_actions gitlab_ci circleci travis buildkite teamcity",
    "forge": "github gitlab bitbucket gitea codeberg",
    "proxy": "nginx apache caddy traefik haproxy envoy",
    "tracker": "jira Linear trello asana youtrack",
    "chat": "slack discord Teams/microsoft_teams zoom google_meet mattermost",
    "protocol": "REST graphql grpc soap",
    "format": "json yaml/yml toml xml csv parquet protobuf avro pdf markdown",
    "indent": "tabs/tab spaces",
    "case": "camelcase snake_case kebab-case pascalcase",
    "license": "mit gpl/gplv3 agpl bsd apache-2.0 mpl lgpl",
    "timezone": "utc/gmt cet/cest est/edt/Eastern pst/pdt/Pacific cst ist jst bst aest local_time",
    "level": "DEBUG/debug info warn/warning error trace",
    "colour": """red blue green yellow black white grey/gray orange purple pink brown silver gold
        teal navy beige blonde/blond hazel maroon turquoise""",
    "theme": "dark light",
    "priority": "high/highest medium/moderate low/lowest critical",
    "bulk": "small/tiny large/big/huge",
    "verbosity": "short/brief/concise/terse detailed/verbose/lengthy/thorough",
    "tone": "formal casual/informal",
    "units": "metric imperial celsius fahrenheit",
    "side": "left-handed right-handed",
    "compass": "north south east west",
    "seat": "aisle window_seat/window_seats",
    "diet": """vegetarian/veggie vegan pescatarian
        omnivore/meat-eater/eat_meat/eats_meat/eating_meat""",
    "marital": "single married divorced/separated/broke_up/split_up widowed engaged",
    "progress": """done/finished/complete/completed/resolved in_progress/ongoing/underway/pending
        on_hold/paused/stalled""",
    "breed": """beagle labrador/lab_retriever poodle collie terrier spaniel dachshund husky pug
        corgi greyhound bulldog golden_retriever german_shepherd""",
    "quotes": "single_quotes double_quotes",
    "drink": "tea coffee",
    "medium": "by_email/via_email by_phone/via_phone by_text/by_sms by_post",
    "dress": "black_tie smart_casual business_casual",
    "workplace": """remote/remotely/from_home
        on-site/onsite/in-person/in_person/in_the_office/from_the_office hybrid""",
    "hours": "full-time/full_time part-time/part_time",
    "rhythm": "early_bird/morning_person night_owl",
    "temper": "introvert/introverted extrovert/extroverted",
    "means": "manual/manually/by_hand automatic/automatically/automated",
    "access": "read-only/readonly read-write/writable",
    "rank": "junior senior principal intern",
    "phone": "iphone Pixel Galaxy",
    "religion": "christian/catholic muslim jewish hindu buddhist atheist sikh",
    "transport": "bus tram subway/metro ferry by_train/the_train by_bike by_car on_foot",
    "job": """nurse teacher engineer/developer/programmer designer lawyer/solicitor accountant chef
        pilot architect analyst scientist journalist pharmacist electrician plumber carpenter
        librarian consultant paramedic professor/lecturer product_manager recruiter surgeon
        mechanic barista firefighter translator midwife physiotherapist""",
    "tongue": """english french german spanish italian portuguese dutch polish russian japanese
        chinese/mandarin korean hindi arabic turkish swedish greek irish british american canadian
        australian indian brazilian mexican""",
    "currency": "usd/dollars eur/euros gbp/sterling jpy/yen chf",
}

# A person is one of these at a time, whatever the verb.
STATES = "diet marital workplace hours rhythm temper side religion"

# These describe a thing and do not name it: a car can be both blue and a Honda.
QUALITIES = "colour priority bulk verbosity tone means access rank progress job tongue marital diet"

# Countries and their better known places, so that "Porto" agrees with "Portugal".
PLACES = {
    "portugal": "lisbon porto braga faro coimbra",
    "spain": "madrid barcelona valencia seville bilbao malaga",
    "france": "paris lyon marseille toulouse bordeaux nantes lille",
    "germany": "berlin munich hamburg cologne frankfurt leipzig stuttgart dresden",
    "italy": "rome milan naples turin florence venice bologna",
    "uk/britain/united_kingdom/england/scotland/wales": """london leeds manchester bristol
        birmingham liverpool edinburgh glasgow cardiff oxford cambridge york sheffield brighton""",
    "ireland": "dublin cork galway",
    "netherlands/holland": "amsterdam rotterdam utrecht",
    "belgium": "brussels antwerp ghent",
    "switzerland": "zurich geneva basel bern",
    "austria": "vienna graz salzburg",
    "poland": "warsaw krakow gdansk",
    "czechia": "prague brno",
    "hungary": "budapest",
    "greece": "athens",
    "sweden": "stockholm gothenburg malmo",
    "norway": "oslo bergen",
    "denmark": "copenhagen aarhus",
    "finland": "helsinki",
    "estonia": "tallinn",
    "usa/US/united_states/america/california/texas/oregon/colorado/florida/illinois": """boston
        new_york/nyc/brooklyn/manhattan san_francisco/sf los_angeles/LA chicago seattle austin
        denver portland miami atlanta dallas houston philadelphia san_diego""",
    "canada": "toronto vancouver montreal ottawa calgary",
    "mexico": "mexico_city guadalajara",
    "brazil": "sao_paulo/são_paulo rio",
    "argentina": "buenos_aires",
    "india": "mumbai/bombay delhi bangalore/bengaluru chennai pune hyderabad kolkata",
    "china": "beijing shanghai shenzhen hangzhou",
    "japan": "tokyo osaka kyoto",
    "korea": "seoul busan",
    "australia": "sydney melbourne brisbane perth",
    "new_zealand": "auckland wellington",
    "kenya": "nairobi",
    "nigeria": "lagos abuja",
    "egypt": "cairo",
    "south_africa": "cape_town johannesburg",
}
