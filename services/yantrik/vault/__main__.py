from yantrik.vault.daemon import main

raise SystemExit(main())
