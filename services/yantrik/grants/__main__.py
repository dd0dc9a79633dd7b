from yantrik.grants.daemon import main

raise SystemExit(main())
