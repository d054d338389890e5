source:
  http:
    url: ${API}/products
    retry: {attempts: 1}
    each: {url: "${API}/product/{id}", changed_field: revision}
primary_key: id
