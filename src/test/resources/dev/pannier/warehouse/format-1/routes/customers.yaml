source:
  file: {dir: inbox/customers, as_of: yyyy-MM-dd, settle: 0s}
primary_key: id
extract: full
targets:
  c_append: {strategy: append}
  c_append_new: {strategy: append_new}
  c_upsert: {strategy: upsert}
  c_mirror: {strategy: mirror}
  c_replace: {strategy: replace}
  c_truncate: {strategy: truncate}
  c_snapshot: {strategy: snapshot}
  mart.dim_customer: {strategy: scd2, surrogate_key: customer_sk}
