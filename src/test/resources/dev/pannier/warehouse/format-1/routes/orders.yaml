source:
  file: {dir: inbox/orders, settle: 0s}
primary_key: id
targets:
  fact_order:
    columns: {quantity: bigint}
    derive: {code_number: cast(code as bigint)}
    check: ["quantity > 0"]
    max_wait: 36500d
    lookups:
      customer_sk: {target: mart.dim_customer, match: {customer_id: id}}
expect: {waiting: 36500d}
