# A summary: with no connection, the query runs on the warehouse itself.
after: [customers, invoices, invoice_lines]
source:
  jdbc:
    query: |
      select c.company, c.city, sum(l.amount) as revenue
      from fact_invoice_line l
      join fact_invoice i on i.id = l.parent_id
      join dim_customer c on c.customer_sk = i.customer_sk
      group by c.company, c.city
