# Only what changed is asked for. Invoices vanish without a word, so a key list finds deletions.
source:
  http:
    connection: shop
    url: invoices
    params: {updatedFrom: "{since}"}
primary_key: id
incremental: {cursor_field: updatedAt}
deletes:
  keys: {http: {url: invoices/ids}}
targets:
  fact_invoice:
    lookups:
      customer_sk: {target: dim_customer, match: {customer_no: customer_no}, at: issued}
