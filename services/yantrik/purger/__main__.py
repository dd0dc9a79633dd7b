from yantrik.purger.command import main

raise SystemExit(main())
