# The API lists only IDs and revisions, so each product whose revision moved is fetched by itself.
source:
  http:
    connection: shop
    url: products
    each: {url: "products/{id}", changed_field: revision}
primary_key: id
targets:
  dim_product:
    surrogate_key: product_sk
