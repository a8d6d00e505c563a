from probes_py.cli import main

main()
