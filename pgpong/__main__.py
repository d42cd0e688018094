from pgpong.plumbing.cli import main

raise SystemExit(main())
