# The sales team exports every customer company each day. Comparing the files gives the history.
source:
  file: {dir: inbox/customers, as_of: yyyy-MM-dd, settle: 0s}   # the demo writes each file whole
primary_key: Customer No
extract: full
targets:
  dim_customer:
    strategy: scd2
    surrogate_key: customer_sk
