from yantrik.shell.daemon import main

raise SystemExit(main())
