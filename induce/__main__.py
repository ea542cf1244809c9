from induce.cli import main

main()
