from ringi.commands import main

main()
