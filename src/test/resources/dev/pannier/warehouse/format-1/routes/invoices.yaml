source:
  http:
    url: ${API}/invoices
    params: {from: "{since}"}
primary_key: id
incremental: {cursor_field: updated}
targets:
  invoices: {}
  invoice_tags: {unnest: tags}
