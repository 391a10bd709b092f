import sys

import shop

shop.post(sys.argv[1] + "/orders", "o1")
