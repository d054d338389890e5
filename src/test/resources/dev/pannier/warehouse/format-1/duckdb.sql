CREATE SCHEMA mart;
CREATE SCHEMA pannier;
CREATE SCHEMA pannier_keys;
CREATE SCHEMA psa;
CREATE SEQUENCE pannier.queue_ids START 10;
CREATE SEQUENCE pannier.run_ids START 7;
CREATE TABLE c_append(id BIGINT, "name" VARCHAR, credit DECIMAL(18,2), _seq BIGINT, _key VARCHAR USING COMPRESSION Uncompressed, _change VARCHAR, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."c_append" VALUES
('1', 'Ada', '1.50', '1', '1', 'new', '2026-12-31 11:56:24.719845+00', '1'),
('2', 'Zoë', '20.00', '2', '2', 'new', '2026-12-31 11:56:24.719845+00', '1'),
('3', 'Cy', '3.00', '3', '3', 'new', '2026-12-31 11:56:24.719845+00', '1'),
('1', 'Ada L', '1.50', '4', '1', 'changed', '2026-12-31 11:56:24.719845+00', '1'),
('4', 'Di', '4.00', '5', '4', 'new', '2026-12-31 11:56:24.719845+00', '1');
CREATE TABLE c_append_new(id BIGINT, "name" VARCHAR, credit DECIMAL(18,2), _key VARCHAR USING COMPRESSION Uncompressed, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."c_append_new" VALUES
('1', 'Ada', '1.50', '1', '2026-12-31 11:56:24.914515+00', '1'),
('2', 'Zoë', '20.00', '2', '2026-12-31 11:56:24.914515+00', '1'),
('3', 'Cy', '3.00', '3', '2026-12-31 11:56:24.914515+00', '1'),
('4', 'Di', '4.00', '4', '2026-12-31 11:56:24.914515+00', '1');
CREATE TABLE c_mirror(id BIGINT, "name" VARCHAR, credit DECIMAL(18,2), _key VARCHAR USING COMPRESSION Uncompressed, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."c_mirror" VALUES
('2', 'Zoë', '20.00', '2', '2026-12-31 11:56:25.22811+00', '1'),
('1', 'Ada L', '1.50', '1', '2026-12-31 11:56:25.22811+00', '1'),
('4', 'Di', '4.00', '4', '2026-12-31 11:56:25.22811+00', '1');
CREATE TABLE c_replace(id BIGINT, "name" VARCHAR, credit DECIMAL(18,2), _key VARCHAR USING COMPRESSION Uncompressed, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."c_replace" VALUES
('2', 'Zoë', '20.00', '2', '2026-12-31 11:56:25.420685+00', '1'),
('1', 'Ada L', '1.50', '1', '2026-12-31 11:56:25.420685+00', '1'),
('4', 'Di', '4.00', '4', '2026-12-31 11:56:25.420685+00', '1');
CREATE TABLE c_snapshot(id BIGINT, "name" VARCHAR, credit DECIMAL(18,2), _key VARCHAR USING COMPRESSION Uncompressed, _snapshot_at TIMESTAMP WITH TIME ZONE, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."c_snapshot" VALUES
('3', 'Cy', '3.00', '3', '2025-01-01 00:00:00+00', '2026-12-31 11:56:25.778141+00', '1'),
('4', 'Di', '4.00', '4', '2025-01-02 00:00:00+00', '2026-12-31 11:56:25.778141+00', '1'),
('2', 'Zoë', '20.00', '2', '2025-01-01 00:00:00+00', '2026-12-31 11:56:25.778141+00', '1'),
('2', 'Zoë', '20.00', '2', '2025-01-02 00:00:00+00', '2026-12-31 11:56:25.778141+00', '1'),
('1', 'Ada', '1.50', '1', '2025-01-01 00:00:00+00', '2026-12-31 11:56:25.778141+00', '1'),
('1', 'Ada L', '1.50', '1', '2025-01-02 00:00:00+00', '2026-12-31 11:56:25.778141+00', '1');
CREATE TABLE c_truncate(id BIGINT, "name" VARCHAR, credit DECIMAL(18,2), _key VARCHAR USING COMPRESSION Uncompressed, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."c_truncate" VALUES
('2', 'Zoë', '20.00', '2', '2026-12-31 11:56:25.654281+00', '1'),
('1', 'Ada L', '1.50', '1', '2026-12-31 11:56:25.654281+00', '1'),
('4', 'Di', '4.00', '4', '2026-12-31 11:56:25.654281+00', '1');
CREATE TABLE c_upsert(id BIGINT, "name" VARCHAR, credit DECIMAL(18,2), _key VARCHAR USING COMPRESSION Uncompressed, _deleted_at TIMESTAMP WITH TIME ZONE, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."c_upsert" VALUES
('2', 'Zoë', '20.00', '2', NULL, '2026-12-31 11:56:25.052352+00', '1'),
('3', 'Cy', '3.00', '3', '2025-01-02 00:00:00+00', '2026-12-31 11:56:25.052352+00', '1'),
('1', 'Ada L', '1.50', '1', NULL, '2026-12-31 11:56:25.052352+00', '1'),
('4', 'Di', '4.00', '4', NULL, '2026-12-31 11:56:25.052352+00', '1');
CREATE TABLE fact_order(id BIGINT, customer_id BIGINT, quantity BIGINT, code VARCHAR, code_number BIGINT, customer_sk BIGINT, _key VARCHAR USING COMPRESSION Uncompressed, _version_at TIMESTAMP WITH TIME ZONE, _deleted_at TIMESTAMP WITH TIME ZONE, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."fact_order" VALUES
('1', '1', '5', '007', '7', '4', '1', '2026-12-31 11:56:27.622023+00', NULL, '2026-12-31 11:56:28.448588+00', '4'),
('7', '2', '2', '1', '1', '2', '7', '2026-12-31 11:56:27.622023+00', NULL, '2026-12-31 11:56:28.448588+00', '4');
CREATE TABLE invoice_tags(parent_id BIGINT, "value" VARCHAR, _key VARCHAR USING COMPRESSION Uncompressed, _index BIGINT, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."invoice_tags" VALUES
('1', 'a', '1', '0', '2026-12-31 11:56:27.04209+00', '2'),
('1', 'b', '1', '1', '2026-12-31 11:56:27.04209+00', '2'),
('2', 'c', '2', '0', '2026-12-31 11:56:27.04209+00', '2');
CREATE TABLE invoices(id BIGINT, updated TIMESTAMP WITH TIME ZONE, tags JSON, _key VARCHAR USING COMPRESSION Uncompressed, _deleted_at TIMESTAMP WITH TIME ZONE, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."invoices" VALUES
('1', '2025-01-01 10:00:00+00', '["a","b"]', '1', NULL, '2026-12-31 11:56:26.913429+00', '2'),
('2', '2025-01-02 10:00:00+00', '["c"]', '2', NULL, '2026-12-31 11:56:26.913429+00', '2');
CREATE TABLE lines(parent_id BIGINT, line BIGINT, amount DECIMAL(18,2), _key VARCHAR USING COMPRESSION Uncompressed, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."lines" VALUES
('1', '1', '1.50', '["1","1"]', '2026-12-31 11:56:27.467348+00', '3'),
('1', '2', '2.00', '["1","2"]', '2026-12-31 11:56:27.467348+00', '3'),
('2', '1', '1.50', '["2","1"]', '2026-12-31 11:56:27.467348+00', '3'),
('2', '2', '2.00', '["2","2"]', '2026-12-31 11:56:27.467348+00', '3');
CREATE TABLE products(id BIGINT, "name" VARCHAR, _key VARCHAR USING COMPRESSION Uncompressed, _deleted_at TIMESTAMP WITH TIME ZONE, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."products" VALUES
('1', 'bolt', '1', NULL, '2026-12-31 11:56:29.047338+00', '5'),
('2', 'bolt', '2', NULL, '2026-12-31 11:56:29.047338+00', '5');
CREATE TABLE sales(item VARCHAR, price BIGINT, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO main."sales" VALUES
('tea', '3', '2026-12-31 11:56:29.380274+00', '6'),
('tea', '3', '2026-12-31 11:56:29.380274+00', '6');
CREATE TABLE mart.dim_customer(customer_sk BIGINT, id BIGINT, "name" VARCHAR, credit DECIMAL(18,2), _key VARCHAR USING COMPRESSION Uncompressed, _valid_from TIMESTAMP WITH TIME ZONE, _valid_to TIMESTAMP WITH TIME ZONE, _is_current BOOLEAN, _version BIGINT, _loaded_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT);
INSERT INTO mart."dim_customer" VALUES
('1', '1', 'Ada', '1.50', '1', '2025-01-01 00:00:00+00', '2025-01-02 00:00:00+00', 'false', '1', '2026-12-31 11:56:25.921522+00', '1'),
('2', '2', 'Zoë', '20.00', '2', '2025-01-01 00:00:00+00', NULL, 'true', '1', '2026-12-31 11:56:25.921522+00', '1'),
('3', '3', 'Cy', '3.00', '3', '2025-01-01 00:00:00+00', '2025-01-02 00:00:00+00', 'false', '1', '2026-12-31 11:56:25.921522+00', '1'),
('4', '1', 'Ada L', '1.50', '1', '2025-01-02 00:00:00+00', NULL, 'true', '2', '2026-12-31 11:56:25.921522+00', '1'),
('5', '4', 'Di', '4.00', '4', '2025-01-02 00:00:00+00', NULL, 'true', '1', '2026-12-31 11:56:25.921522+00', '1');
CREATE TABLE pannier.extracts(route VARCHAR, extract_id BIGINT, run_id BIGINT, run_started_at TIMESTAMP WITH TIME ZONE, kind VARCHAR, "name" VARCHAR, started_at TIMESTAMP WITH TIME ZONE, dated_at TIMESTAMP WITH TIME ZONE, last_seq BIGINT, received BIGINT, changed BIGINT, deleted BIGINT, spelling VARCHAR, largest_record BIGINT, whole BOOLEAN);
INSERT INTO pannier."extracts" VALUES
('customers', '1', '1', '2026-12-31 11:56:23.902031+00', 'file', '2025-01-01.csv', '2026-12-31 11:56:24.076115+00', '2025-01-01 00:00:00+00', '3', '3', '3', '0', '{"cells":true,"zone":"UTC","columns":{"credit":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"point"},"id":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"unknown"},"name":{"content":"text","order":"unknown","dotted_order":"day_first","mark":"unknown"}},"delimiter":",","date_format":null,"mark":"point","forced_pattern":null}', '39', 'true'),
('customers', '2', '1', '2026-12-31 11:56:23.902031+00', 'file', '2025-01-02.csv', '2026-12-31 11:56:24.391657+00', '2025-01-02 00:00:00+00', '6', '3', '2', '1', '{"cells":true,"zone":"UTC","columns":{"credit":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"point"},"id":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"unknown"},"name":{"content":"text","order":"unknown","dotted_order":"day_first","mark":"unknown"}},"delimiter":",","date_format":null,"mark":"point","forced_pattern":null}', '41', 'true'),
('invoices', '1', '2', '2026-12-31 11:56:26.096991+00', 'pass', 'GET http://127.0.0.1:37879/invoices', '2026-12-31 11:56:26.118306+00', '2026-12-31 11:56:26.118306+00', '2', '2', '2', '0', '{"cells":false,"zone":"UTC","delimiter":"","date_format":null,"mark":"point","forced_pattern":null}', '58', 'true'),
('lines', '1', '3', '2026-12-31 11:56:27.152614+00', 'pass', 'GET http://127.0.0.1:37879/lines/{parent.id}', '2026-12-31 11:56:27.162427+00', '2026-12-31 11:56:27.162427+00', '4', '4', '4', '0', '{"cells":false,"zone":"UTC","delimiter":"","date_format":null,"mark":"point","forced_pattern":null}', '37', 'true'),
('orders', '1', '4', '2026-12-31 11:56:27.5747+00', 'file', '1.csv', '2026-12-31 11:56:27.622023+00', '2026-12-31 11:56:27.622023+00', '7', '10', '7', '0', '{"cells":true,"zone":"UTC","columns":{"code":{"content":"text","order":"unknown","dotted_order":"day_first","mark":"unknown"},"customerid":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"unknown"},"id":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"unknown"},"quantity":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"unknown"}},"delimiter":",","date_format":null,"mark":"point","forced_pattern":null}', '57', 'false'),
('products', '1', '5', '2026-12-31 11:56:28.687588+00', 'pass', 'GET http://127.0.0.1:37879/products', '2026-12-31 11:56:28.704171+00', '2026-12-31 11:56:28.704171+00', '2', '2', '2', '0', '{"cells":false,"zone":"UTC","delimiter":"","date_format":null,"mark":"point","forced_pattern":null}', '22', 'true'),
('sales', '1', '6', '2026-12-31 11:56:29.183397+00', 'file', '1.csv', '2026-12-31 11:56:29.259903+00', '2026-12-31 11:56:29.259903+00', '2', '2', '2', '0', '{"cells":true,"zone":"UTC","columns":{"item":{"content":"text","order":"unknown","dotted_order":"day_first","mark":"unknown"},"price":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"unknown"}},"delimiter":",","date_format":null,"mark":"point","forced_pattern":null}', '26', 'true');
CREATE TABLE pannier.files(route VARCHAR, "name" VARCHAR, sha256 VARCHAR, records BIGINT, run_id BIGINT, extract_id BIGINT, dated_at TIMESTAMP WITH TIME ZONE);
INSERT INTO pannier."files" VALUES
('customers', '2025-01-01.csv', '8dd4bc9da84f2cb5820e55bbf86e13d9ad1e379cad6cb8b112955a4401ba6f3a', '3', '1', '1', '2025-01-01 00:00:00+00'),
('customers', '2025-01-02.csv', '1ecb82b149902cc3ff08ed20180bc68a419c3084d4caa94a4656431097d38093', '3', '1', '2', '2025-01-02 00:00:00+00'),
('orders', '1.csv', '7c9bd823cc71596e96a46c9865e25cf786117cc63cb3f7c865b18a17bc3c3238', '10', '4', '1', '2026-12-31 11:56:27.622023+00'),
('sales', '1.csv', '22b9506e358a4adb2f137a404d2741156a3c97918539e35a381c8928c325907e', '2', '6', '1', '2026-12-31 11:56:29.259903+00');
CREATE TABLE pannier.format("version" INTEGER NOT NULL);
INSERT INTO pannier."format" VALUES
('1');
CREATE TABLE pannier.held(id BIGINT, route VARCHAR, "target" VARCHAR, state VARCHAR, reason VARCHAR, attempts BIGINT, record JSON, seq BIGINT, record_key VARCHAR, fingerprint VARCHAR, held_at TIMESTAMP WITH TIME ZONE, run_id BIGINT);
INSERT INTO pannier."held" VALUES
('1', 'orders', NULL, 'dead', '1.csv:7: the row has 2 fields where the header has 4', '1', '"6,2"', NULL, NULL, '49ff4651d2824f04', '2026-12-31 11:56:27.753773+00', '4'),
('2', 'orders', NULL, 'dead', '1.csv:8: the key field id is empty. Mend the record at its source', '1', '{"id":null,"customer_id":"1","quantity":"1","code":"1"}', NULL, NULL, '248c3f79c68a1278', '2026-12-31 11:56:27.753773+00', '4'),
('3', 'orders', NULL, 'dead', '1.csv:9: a later record, on line 10, has the same key and other values, and was taken instead. If both are real, add a field to primary_key', '1', '{"id":"7","customer_id":"2","quantity":"1","code":"1"}', NULL, NULL, 'b5953b435526fb26', '2026-12-31 11:56:27.753773+00', '4'),
('4', 'orders', 'fact_order', 'waiting', 'customer_sk: there is no row yet in mart.dim_customer for customer_id', '1', '{"id":"2","customer_id":"9","quantity":"6","code":"1"}', '2', '2', NULL, '2026-12-31 11:56:28.448588+00', '4'),
('5', 'orders', 'fact_order', 'dead', 'the value ''many'' does not fit the column quantity (bigint). Mend it at the source, or set columns: {quantity: text} or another type, and run pannier queue retry', '1', '{"id":"3","customer_id":"1","quantity":"many","code":"1"}', '3', '3', NULL, '2026-12-31 11:56:28.448588+00', '4'),
('6', 'orders', 'fact_order', 'dead', 'the check quantity > 0 is false. Mend the record at its source, or change the check and run pannier queue retry', '1', '{"id":"4","customer_id":"1","quantity":"-1","code":"1"}', '4', '4', NULL, '2026-12-31 11:56:28.448588+00', '4'),
('7', 'orders', 'fact_order', 'dead', 'the target''s SQL fails on this record: Conversion Error: Could not convert string ''x'' to INT64 when casting from source column code. Mend the expression, and run pannier queue retry', '1', '{"id":"5","customer_id":"1","quantity":"1","code":"x"}', '5', '5', NULL, '2026-12-31 11:56:28.448588+00', '4'),
('8', 'orders', 'fact_order', 'dropped', 'the check quantity > 0 is false. Mend the record at its source, or change the check and run pannier queue retry', '1', '{"id":"8","customer_id":"1","quantity":"-8","code":"1"}', '7', '8', NULL, '2026-12-31 11:56:28.448588+00', '4'),
('9', 'products', NULL, 'dead', 'GET http://127.0.0.1:37879/product/{id}: HTTP 500, after 1 attempt(s). If this is passing, raise retry.attempts or retry.backoff.', '1', '{"id":3}', NULL, NULL, 'fetch:3', '2026-12-31 11:56:28.928781+00', '5');
CREATE TABLE pannier.markers(route VARCHAR, "scope" VARCHAR, marker VARCHAR);
INSERT INTO pannier."markers" VALUES
('products', '1', '1'),
('products', '2', '1');
CREATE TABLE pannier.marks(route VARCHAR, "name" VARCHAR, "value" VARCHAR);
INSERT INTO pannier."marks" VALUES
('invoices', 'watermark', '2025-01-02T10:00:00Z'),
('lines', 'parent_seq', '2');
CREATE TABLE pannier.routes(route VARCHAR, "identity" VARCHAR, last_seq BIGINT, last_extract BIGINT);
INSERT INTO pannier."routes" VALUES
('customers', '{"primary_key":["id"],"incremental.cursor_field":[],"partition_by":[],"parent":[]}', '6', '2'),
('invoices', '{"primary_key":["id"],"incremental.cursor_field":["updated"],"partition_by":[],"parent":[]}', '2', '1'),
('lines', '{"primary_key":["line"],"incremental.cursor_field":[],"partition_by":[],"parent":["invoices"]}', '4', '1'),
('orders', '{"primary_key":["id"],"incremental.cursor_field":[],"partition_by":[],"parent":[]}', '7', '1'),
('products', '{"primary_key":["id"],"incremental.cursor_field":[],"partition_by":[],"parent":[]}', '2', '1'),
('sales', '{"primary_key":[],"incremental.cursor_field":[],"partition_by":[],"parent":[]}', '2', '1');
CREATE TABLE pannier.runs(run_id BIGINT, route VARCHAR, status VARCHAR, started_at TIMESTAMP WITH TIME ZONE, finished_at TIMESTAMP WITH TIME ZONE, received BIGINT, changed BIGINT, deleted BIGINT, loaded BIGINT, "error" VARCHAR, collect_failed BOOLEAN, load_failed BOOLEAN);
INSERT INTO pannier."runs" VALUES
('1', 'customers', 'ok', '2026-12-31 11:56:23.902031+00', '2026-12-31 11:56:26.030657+00', '6', '5', '1', '40', NULL, 'false', 'false'),
('2', 'invoices', 'ok', '2026-12-31 11:56:26.096991+00', '2026-12-31 11:56:27.101934+00', '2', '2', '0', '5', NULL, 'false', 'false'),
('3', 'lines', 'ok', '2026-12-31 11:56:27.152614+00', '2026-12-31 11:56:27.519809+00', '4', '4', '0', '4', NULL, 'false', 'false'),
('4', 'orders', 'warning', '2026-12-31 11:56:27.5747+00', '2026-12-31 11:56:28.615163+00', '10', '7', '0', '2', '7 new dead letter(s). pannier queue list orders says why.', 'false', 'false'),
('5', 'products', 'warning', '2026-12-31 11:56:28.687588+00', '2026-12-31 11:56:29.136123+00', '2', '2', '0', '2', '1 new dead letter(s). pannier queue list products says why.', 'false', 'false'),
('6', 'sales', 'ok', '2026-12-31 11:56:29.183397+00', '2026-12-31 11:56:29.448431+00', '2', '2', '0', '2', NULL, 'false', 'false');
CREATE TABLE pannier.schedules(route VARCHAR, half VARCHAR, timing VARCHAR, due_at TIMESTAMP WITH TIME ZONE);
CREATE TABLE pannier.steps(run_id BIGINT, "position" BIGINT, step VARCHAR, "target" VARCHAR, affected BIGINT, millis BIGINT, "statement" VARCHAR);
INSERT INTO pannier."steps" VALUES
('1', '1', 'read 2025-01-01.csv', NULL, '3', '171', NULL);
CREATE TABLE pannier.targets("target" VARCHAR, route VARCHAR, active BOOLEAN, last_seq BIGINT, last_extract BIGINT, loaded_at TIMESTAMP WITH TIME ZONE, model VARCHAR);
INSERT INTO pannier."targets" VALUES
('c_upsert', 'customers', 'true', '6', '2', '2026-12-31 11:56:25.052352+00', '{"strategy":"UPSERT","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_key","_deleted_at","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('c_append_new', 'customers', 'true', '6', '2', '2026-12-31 11:56:24.914515+00', '{"strategy":"APPEND_NEW","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_key","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('c_snapshot', 'customers', 'true', '6', '2', '2026-12-31 11:56:25.778141+00', '{"strategy":"SNAPSHOT","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_key","_snapshot_at","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('sales', 'sales', 'true', '2', '1', '2026-12-31 11:56:29.380274+00', '{"strategy":"APPEND","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["item","price","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"item","plain_column":"item","digits":0,"seen_in":1,"typed_in":1,"path":["item"],"type":["TEXT",0,0,""]},{"column":"price","plain_column":"price","digits":1,"seen_in":1,"typed_in":1,"path":["price"],"type":["BIGINT",0,0,""]}]}'),
('products', 'products', 'true', '2', '1', '2026-12-31 11:56:29.047338+00', '{"strategy":"UPSERT","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","_key","_deleted_at","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]}]}'),
('invoices', 'invoices', 'true', '2', '1', '2026-12-31 11:56:26.913429+00', '{"strategy":"UPSERT","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","updated","tags","_key","_deleted_at","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"updated","plain_column":"updated","digits":0,"seen_in":1,"typed_in":1,"path":["updated"],"type":["TIMESTAMP",0,0,""]},{"column":"tags","plain_column":"tags","digits":0,"seen_in":1,"typed_in":1,"path":["tags"],"type":["JSON",0,0,""]}]}'),
('c_mirror', 'customers', 'true', '6', '2', '2026-12-31 11:56:25.22811+00', '{"strategy":"MIRROR","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_key","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('c_replace', 'customers', 'true', '6', '2', '2026-12-31 11:56:25.420685+00', '{"strategy":"REPLACE","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_key","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('mart.dim_customer', 'customers', 'true', '6', '2', '2026-12-31 11:56:25.921522+00', '{"strategy":"SCD2","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":\"customer_sk\",\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["customer_sk","id","name","credit","_key","_valid_from","_valid_to","_is_current","_version","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('c_truncate', 'customers', 'true', '6', '2', '2026-12-31 11:56:25.654281+00', '{"strategy":"TRUNCATE","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_key","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('lines', 'lines', 'true', '4', '1', '2026-12-31 11:56:27.467348+00', '{"strategy":"MIRROR","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["parent_id","line","amount","_key","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"parent_id","plain_column":"parent_id","digits":1,"seen_in":1,"typed_in":1,"path":["parent_id"],"type":["BIGINT",0,0,""]},{"column":"line","plain_column":"line","digits":1,"seen_in":1,"typed_in":1,"path":["line"],"type":["BIGINT",0,0,""]},{"column":"amount","plain_column":"amount","digits":1,"seen_in":1,"typed_in":1,"path":["amount"],"type":["DECIMAL",18,2,""]}]}'),
('invoice_tags', 'invoices', 'true', '2', '1', '2026-12-31 11:56:27.04209+00', '{"strategy":"MIRROR","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":\"tags\",\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["parent_id","value","_key","_index","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"parent_id","plain_column":"parent_id","digits":1,"seen_in":1,"typed_in":1,"path":["parent_id"],"type":["BIGINT",0,0,""]},{"column":"value","plain_column":"value","digits":0,"seen_in":1,"typed_in":1,"path":["value"],"type":["TEXT",0,0,""]}]}'),
('fact_order', 'orders', 'true', '7', '1', '2026-12-31 11:56:28.448588+00', '{"strategy":"UPSERT","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{\"code_number\":[\"cast(code as bigint)\",null]},\"lookups\":{\"customer_sk\":{\"target\":\"mart.dim_customer\",\"at\":null,\"match\":{\"customer_id\":\"id\"}}},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{quantity=bigint}","require":"","adopted":false,"own_columns":["id","customer_id","quantity","code","code_number","customer_sk","_key","_version_at","_deleted_at","_loaded_at","_run_id"],"dimensions":{"mart.dim_customer":"2026-12-31T11:56:25.921522Z"},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"customer_id","plain_column":"customer_id","digits":1,"seen_in":1,"typed_in":1,"path":["customer_id"],"type":["BIGINT",0,0,""]},{"column":"quantity","plain_column":"quantity","digits":1,"seen_in":1,"typed_in":0,"path":["quantity"],"type":["BIGINT",0,0,""]},{"column":"code","plain_column":"code","digits":0,"seen_in":1,"typed_in":1,"path":["code"],"type":["TEXT",0,0,""]}]}'),
('c_append', 'customers', 'true', '6', '2', '2026-12-31 11:56:24.719845+00', '{"strategy":"APPEND","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_seq","_key","_change","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}');
CREATE TABLE pannier_keys.customers(_key VARCHAR USING COMPRESSION Uncompressed, _seq BIGINT, _first_seq BIGINT, _hash BIGINT, _cursor DECIMAL(38,9), _scope VARCHAR, _deleted BOOLEAN, _flagged BOOLEAN, _version_at TIMESTAMP WITH TIME ZONE);
INSERT INTO pannier_keys."customers" VALUES
('2', '2', '2', '-6636167993583490769', NULL, NULL, 'false', 'false', '2025-01-01 00:00:00+00'),
('1', '4', '1', '2300515817775038661', NULL, NULL, 'false', 'false', '2025-01-02 00:00:00+00'),
('4', '5', '5', '2835132873858134801', NULL, NULL, 'false', 'false', '2025-01-02 00:00:00+00'),
('3', '6', '3', '-3220485438968171558', NULL, NULL, 'true', 'false', '2025-01-02 00:00:00+00');
CREATE TABLE pannier_keys.invoices(_key VARCHAR USING COMPRESSION Uncompressed, _seq BIGINT, _first_seq BIGINT, _hash BIGINT, _cursor DECIMAL(38,9), _scope VARCHAR, _deleted BOOLEAN, _flagged BOOLEAN, _version_at TIMESTAMP WITH TIME ZONE);
INSERT INTO pannier_keys."invoices" VALUES
('1', '1', '1', '-6333943044981647623', '1735725600.000000000', NULL, 'false', 'false', '2025-01-01 10:00:00+00'),
('2', '2', '2', '-1145259052021865424', '1735812000.000000000', NULL, 'false', 'false', '2025-01-02 10:00:00+00');
CREATE TABLE pannier_keys.lines(_key VARCHAR USING COMPRESSION Uncompressed, _seq BIGINT, _first_seq BIGINT, _hash BIGINT, _cursor DECIMAL(38,9), _scope VARCHAR, _deleted BOOLEAN, _flagged BOOLEAN, _version_at TIMESTAMP WITH TIME ZONE);
INSERT INTO pannier_keys."lines" VALUES
('["1","1"]', '1', '1', '5088284822853079042', NULL, '1', 'false', 'false', '2026-12-31 11:56:27.162427+00'),
('["1","2"]', '2', '2', '-3997296196577720178', NULL, '1', 'false', 'false', '2026-12-31 11:56:27.162427+00'),
('["2","1"]', '3', '3', '7791937207806829589', NULL, '2', 'false', 'false', '2026-12-31 11:56:27.162427+00'),
('["2","2"]', '4', '4', '-1293643811623969631', NULL, '2', 'false', 'false', '2026-12-31 11:56:27.162427+00');
CREATE TABLE pannier_keys.orders(_key VARCHAR USING COMPRESSION Uncompressed, _seq BIGINT, _first_seq BIGINT, _hash BIGINT, _cursor DECIMAL(38,9), _scope VARCHAR, _deleted BOOLEAN, _flagged BOOLEAN, _version_at TIMESTAMP WITH TIME ZONE);
INSERT INTO pannier_keys."orders" VALUES
('1', '1', '1', '1181575033160930611', NULL, NULL, 'false', 'false', '2026-12-31 11:56:27.622023+00'),
('2', '2', '2', '2605886962154777671', NULL, NULL, 'false', 'false', '2026-12-31 11:56:27.622023+00'),
('3', '3', '3', '5694793166468066360', NULL, NULL, 'false', 'false', '2026-12-31 11:56:27.622023+00'),
('4', '4', '4', '2645963914428571532', NULL, NULL, 'false', 'false', '2026-12-31 11:56:27.622023+00'),
('5', '5', '5', '6112230985850342645', NULL, NULL, 'false', 'false', '2026-12-31 11:56:27.622023+00'),
('7', '6', '6', '-3977998734117206726', NULL, NULL, 'false', 'false', '2026-12-31 11:56:27.622023+00'),
('8', '7', '7', '-3033682446069790221', NULL, NULL, 'false', 'false', '2026-12-31 11:56:27.622023+00');
CREATE TABLE pannier_keys.products(_key VARCHAR USING COMPRESSION Uncompressed, _seq BIGINT, _first_seq BIGINT, _hash BIGINT, _cursor DECIMAL(38,9), _scope VARCHAR, _deleted BOOLEAN, _flagged BOOLEAN, _version_at TIMESTAMP WITH TIME ZONE);
INSERT INTO pannier_keys."products" VALUES
('1', '1', '1', '7267386591590097345', NULL, '1', 'false', 'false', '2026-12-31 11:56:28.704171+00'),
('2', '2', '2', '7267386591590097345', NULL, '2', 'false', 'false', '2026-12-31 11:56:28.704171+00');
CREATE TABLE pannier_keys.sales(_key VARCHAR USING COMPRESSION Uncompressed, _seq BIGINT, _first_seq BIGINT, _hash BIGINT, _cursor DECIMAL(38,9), _scope VARCHAR, _deleted BOOLEAN, _flagged BOOLEAN, _version_at TIMESTAMP WITH TIME ZONE);
INSERT INTO pannier_keys."sales" VALUES
('1#1', '1', '1', '7721063216987355540', NULL, NULL, 'false', 'false', '2026-12-31 11:56:29.259903+00'),
('1#2', '2', '2', '7721063216987355540', NULL, NULL, 'false', 'false', '2026-12-31 11:56:29.259903+00');
CREATE TABLE psa.customers(_seq BIGINT, _key VARCHAR USING COMPRESSION Uncompressed, _record JSON USING COMPRESSION ZSTD, _deleted BOOLEAN, _collected_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT, _change VARCHAR, _version_at TIMESTAMP WITH TIME ZONE, _extract BIGINT, _first_seq BIGINT, _previous_seq BIGINT, _hash BIGINT, _cursor DECIMAL(38,9), _cursor_at TIMESTAMP WITH TIME ZONE, _scope VARCHAR);
INSERT INTO psa."customers" VALUES
('1', '1', '{"id":"1","name":"Ada","credit":"1.50"}', 'false', '2026-12-31 11:56:24.076115+00', '1', 'new', '2025-01-01 00:00:00+00', '1', '1', NULL, '-7177162201973841012', NULL, NULL, NULL),
('2', '2', '{"id":"2","name":"Zoë","credit":"20"}', 'false', '2026-12-31 11:56:24.076115+00', '1', 'new', '2025-01-01 00:00:00+00', '1', '2', NULL, '-6636167993583490769', NULL, NULL, NULL),
('3', '3', '{"id":"3","name":"Cy","credit":"3"}', 'false', '2026-12-31 11:56:24.076115+00', '1', 'new', '2025-01-01 00:00:00+00', '1', '3', NULL, '-3220485438968171558', NULL, NULL, NULL),
('4', '1', '{"id":"1","name":"Ada L","credit":"1.50"}', 'false', '2026-12-31 11:56:24.391657+00', '1', 'changed', '2025-01-02 00:00:00+00', '2', '1', '1', '2300515817775038661', NULL, NULL, NULL),
('5', '4', '{"id":"4","name":"Di","credit":"4"}', 'false', '2026-12-31 11:56:24.391657+00', '1', 'new', '2025-01-02 00:00:00+00', '2', '5', NULL, '2835132873858134801', NULL, NULL, NULL),
('6', '3', NULL, 'true', '2026-12-31 11:56:24.391657+00', '1', 'deleted', '2025-01-02 00:00:00+00', '2', '3', '3', '-3220485438968171558', NULL, NULL, NULL);
CREATE TABLE psa.invoices(_seq BIGINT, _key VARCHAR USING COMPRESSION Uncompressed, _record JSON USING COMPRESSION ZSTD, _deleted BOOLEAN, _collected_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT, _change VARCHAR, _version_at TIMESTAMP WITH TIME ZONE, _extract BIGINT, _first_seq BIGINT, _previous_seq BIGINT, _hash BIGINT, _cursor DECIMAL(38,9), _cursor_at TIMESTAMP WITH TIME ZONE, _scope VARCHAR);
INSERT INTO psa."invoices" VALUES
('1', '1', '{"id":1,"updated":"2025-01-01T10:00:00Z","tags":["a","b"]}', 'false', '2026-12-31 11:56:26.118306+00', '2', 'new', '2025-01-01 10:00:00+00', '1', '1', NULL, '-6333943044981647623', '1735725600.000000000', '2025-01-01 10:00:00+00', NULL),
('2', '2', '{"id":2,"updated":"2025-01-02T10:00:00Z","tags":["c"]}', 'false', '2026-12-31 11:56:26.118306+00', '2', 'new', '2025-01-02 10:00:00+00', '1', '2', NULL, '-1145259052021865424', '1735812000.000000000', '2025-01-02 10:00:00+00', NULL);
CREATE TABLE psa.lines(_seq BIGINT, _key VARCHAR USING COMPRESSION Uncompressed, _record JSON USING COMPRESSION ZSTD, _deleted BOOLEAN, _collected_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT, _change VARCHAR, _version_at TIMESTAMP WITH TIME ZONE, _extract BIGINT, _first_seq BIGINT, _previous_seq BIGINT, _hash BIGINT, _cursor DECIMAL(38,9), _cursor_at TIMESTAMP WITH TIME ZONE, _scope VARCHAR);
INSERT INTO psa."lines" VALUES
('1', '["1","1"]', '{"parent_id":1,"line":1,"amount":1.5}', 'false', '2026-12-31 11:56:27.162427+00', '3', 'new', '2026-12-31 11:56:27.162427+00', '1', '1', NULL, '5088284822853079042', NULL, NULL, '1'),
('2', '["1","2"]', '{"parent_id":1,"line":2,"amount":2}', 'false', '2026-12-31 11:56:27.162427+00', '3', 'new', '2026-12-31 11:56:27.162427+00', '1', '2', NULL, '-3997296196577720178', NULL, NULL, '1'),
('3', '["2","1"]', '{"parent_id":2,"line":1,"amount":1.5}', 'false', '2026-12-31 11:56:27.162427+00', '3', 'new', '2026-12-31 11:56:27.162427+00', '1', '3', NULL, '7791937207806829589', NULL, NULL, '2'),
('4', '["2","2"]', '{"parent_id":2,"line":2,"amount":2}', 'false', '2026-12-31 11:56:27.162427+00', '3', 'new', '2026-12-31 11:56:27.162427+00', '1', '4', NULL, '-1293643811623969631', NULL, NULL, '2');
CREATE TABLE psa.orders(_seq BIGINT, _key VARCHAR USING COMPRESSION Uncompressed, _record JSON USING COMPRESSION ZSTD, _deleted BOOLEAN, _collected_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT, _change VARCHAR, _version_at TIMESTAMP WITH TIME ZONE, _extract BIGINT, _first_seq BIGINT, _previous_seq BIGINT, _hash BIGINT, _cursor DECIMAL(38,9), _cursor_at TIMESTAMP WITH TIME ZONE, _scope VARCHAR);
INSERT INTO psa."orders" VALUES
('1', '1', '{"id":"1","customer_id":"1","quantity":"5","code":"007"}', 'false', '2026-12-31 11:56:27.622023+00', '4', 'new', '2026-12-31 11:56:27.622023+00', '1', '1', NULL, '1181575033160930611', NULL, NULL, NULL),
('2', '2', '{"id":"2","customer_id":"9","quantity":"6","code":"1"}', 'false', '2026-12-31 11:56:27.622023+00', '4', 'new', '2026-12-31 11:56:27.622023+00', '1', '2', NULL, '2605886962154777671', NULL, NULL, NULL),
('3', '3', '{"id":"3","customer_id":"1","quantity":"many","code":"1"}', 'false', '2026-12-31 11:56:27.622023+00', '4', 'new', '2026-12-31 11:56:27.622023+00', '1', '3', NULL, '5694793166468066360', NULL, NULL, NULL),
('4', '4', '{"id":"4","customer_id":"1","quantity":"-1","code":"1"}', 'false', '2026-12-31 11:56:27.622023+00', '4', 'new', '2026-12-31 11:56:27.622023+00', '1', '4', NULL, '2645963914428571532', NULL, NULL, NULL),
('5', '5', '{"id":"5","customer_id":"1","quantity":"1","code":"x"}', 'false', '2026-12-31 11:56:27.622023+00', '4', 'new', '2026-12-31 11:56:27.622023+00', '1', '5', NULL, '6112230985850342645', NULL, NULL, NULL),
('6', '7', '{"id":"7","customer_id":"2","quantity":"2","code":"1"}', 'false', '2026-12-31 11:56:27.622023+00', '4', 'new', '2026-12-31 11:56:27.622023+00', '1', '6', NULL, '-3977998734117206726', NULL, NULL, NULL),
('7', '8', '{"id":"8","customer_id":"1","quantity":"-8","code":"1"}', 'false', '2026-12-31 11:56:27.622023+00', '4', 'new', '2026-12-31 11:56:27.622023+00', '1', '7', NULL, '-3033682446069790221', NULL, NULL, NULL);
CREATE TABLE psa.products(_seq BIGINT, _key VARCHAR USING COMPRESSION Uncompressed, _record JSON USING COMPRESSION ZSTD, _deleted BOOLEAN, _collected_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT, _change VARCHAR, _version_at TIMESTAMP WITH TIME ZONE, _extract BIGINT, _first_seq BIGINT, _previous_seq BIGINT, _hash BIGINT, _cursor DECIMAL(38,9), _cursor_at TIMESTAMP WITH TIME ZONE, _scope VARCHAR);
INSERT INTO psa."products" VALUES
('1', '1', '{"id":1,"name":"bolt"}', 'false', '2026-12-31 11:56:28.704171+00', '5', 'new', '2026-12-31 11:56:28.704171+00', '1', '1', NULL, '7267386591590097345', NULL, NULL, '1'),
('2', '2', '{"id":2,"name":"bolt"}', 'false', '2026-12-31 11:56:28.704171+00', '5', 'new', '2026-12-31 11:56:28.704171+00', '1', '2', NULL, '7267386591590097345', NULL, NULL, '2');
CREATE TABLE psa.sales(_seq BIGINT, _key VARCHAR USING COMPRESSION Uncompressed, _record JSON USING COMPRESSION ZSTD, _deleted BOOLEAN, _collected_at TIMESTAMP WITH TIME ZONE, _run_id BIGINT, _change VARCHAR, _version_at TIMESTAMP WITH TIME ZONE, _extract BIGINT, _first_seq BIGINT, _previous_seq BIGINT, _hash BIGINT, _cursor DECIMAL(38,9), _cursor_at TIMESTAMP WITH TIME ZONE, _scope VARCHAR);
INSERT INTO psa."sales" VALUES
('1', '1#1', '{"item":"tea","price":"3"}', 'false', '2026-12-31 11:56:29.259903+00', '6', 'new', '2026-12-31 11:56:29.259903+00', '1', '1', NULL, '7721063216987355540', NULL, NULL, NULL),
('2', '1#2', '{"item":"tea","price":"3"}', 'false', '2026-12-31 11:56:29.259903+00', '6', 'new', '2026-12-31 11:56:29.259903+00', '1', '2', NULL, '7721063216987355540', NULL, NULL, NULL);
CREATE VIEW c_append_latest AS SELECT * FROM c_append WHERE (_seq = ANY(SELECT max(_seq) FROM c_append WHERE (_change != 'older') GROUP BY _key));
CREATE VIEW pannier.load_status AS SELECT t.route, t."target", (COALESCE(r.last_seq, 0) - t.last_seq) AS pending, (SELECT count_star() FROM pannier.held AS h WHERE ((h."target" = t."target") AND (h.state = 'waiting'))) AS waiting, (SELECT count_star() FROM pannier.held AS h WHERE ((h."target" = t."target") AND (h.state = 'dead'))) AS dead, t.loaded_at FROM (pannier.targets AS t LEFT JOIN pannier.routes AS r ON ((r.route = t.route))) WHERE t.active;
CREATE VIEW pannier.queue AS SELECT id, route, "target", state, reason, attempts, record, held_at, run_id FROM pannier.held WHERE (state != 'dropped');
