from yantrik.memory.daemon import main

raise SystemExit(main())
