from stance_core.cli import main

main()
