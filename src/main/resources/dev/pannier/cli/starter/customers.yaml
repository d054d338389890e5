# yaml-language-server: $schema=../config/schema/route.json
# A route is a source and the tables that it loads. This file's name is the route's name.
source:
  file:
    dir: inbox/customers
    settle: 1s            # how long a file must stay unchanged; give uploads longer (the default is 5s)
primary_key: id
extract: full             # each file holds every customer, so one that is missing has been deleted
targets:
  customers: {}           # the newest version of each
  customer_history:
    strategy: scd2        # a row for every change
