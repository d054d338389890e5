# yaml-language-server: $schema=schema/pannier.json
# Every key is optional. Without a warehouse, it is the DuckDB file data/warehouse.duckdb.
timezone: UTC

# warehouse: {url: "jdbc:postgresql://localhost/dw", user: loader, password: "${DW_PASSWORD}"}

# connections:
#   shop: {base_url: "https://shop.example/api/", auth: {type: bearer, token: "${SHOP_TOKEN}"}, rate_limit: 10/s}

# alerts:
#   - webhook: {url: "${ALERT_URL}"}
