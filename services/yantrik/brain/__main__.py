from yantrik.brain.daemon import main

raise SystemExit(main())
