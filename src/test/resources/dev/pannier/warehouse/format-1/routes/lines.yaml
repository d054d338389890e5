parent: invoices
source:
  http: {url: "${API}/lines/{parent.id}"}
primary_key: line
