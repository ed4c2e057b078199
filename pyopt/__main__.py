"""`python -m pyopt`"""

from pyopt.cli.opt import main

main()
