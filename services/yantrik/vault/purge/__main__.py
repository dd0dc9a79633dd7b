from yantrik.vault.purge.command import main

raise SystemExit(main())
