# Lines are fetched only for invoices that are new or changed, and go when their invoice goes.
parent: invoices
source:
  http:
    connection: shop
    url: "invoices/{parent.id}/lines"
primary_key: line
targets:
  fact_invoice_line:
    columns: {price: "decimal(18,2)"}
    derive: {amount: quantity * price}
    check: ["quantity > 0"]
    lookups:
      product_sk: {target: dim_product, match: {product_id: id}}
