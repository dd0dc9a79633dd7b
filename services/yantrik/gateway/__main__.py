from yantrik.gateway.daemon import main

raise SystemExit(main())
