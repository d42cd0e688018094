from pgpong.cli.main import main

raise SystemExit(main())
