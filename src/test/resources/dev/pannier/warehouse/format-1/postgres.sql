CREATE SCHEMA mart;
CREATE SCHEMA pannier;
CREATE SCHEMA pannier_keys;
CREATE SCHEMA psa;
CREATE TABLE mart.dim_customer ( customer_sk bigint, id bigint, name text, credit numeric(18,2), _key text COLLATE pg_catalog."C", _valid_from timestamp with time zone, _valid_to timestamp with time zone, _is_current boolean, _version bigint, _loaded_at timestamp with time zone, _run_id bigint );
CREATE TABLE pannier.extracts ( route text, extract_id bigint, run_id bigint, run_started_at timestamp with time zone, kind text, name text, started_at timestamp with time zone, dated_at timestamp with time zone, last_seq bigint, received bigint, changed bigint, deleted bigint, spelling text, largest_record bigint, whole boolean );
CREATE TABLE pannier.files ( route text, name text, sha256 text, records bigint, run_id bigint, extract_id bigint, dated_at timestamp with time zone );
CREATE TABLE pannier.format ( version integer NOT NULL );
CREATE TABLE pannier.held ( id bigint, route text, target text, state text, reason text, attempts bigint, record json, seq bigint, record_key text, fingerprint text, held_at timestamp with time zone, run_id bigint );
CREATE TABLE pannier.routes ( route text, identity text, last_seq bigint, last_extract bigint );
CREATE TABLE pannier.targets ( target text, route text, active boolean, last_seq bigint, last_extract bigint, loaded_at timestamp with time zone, model text );
CREATE VIEW pannier.load_status AS
 SELECT t.route, t.target, (COALESCE(r.last_seq, (0)::bigint) - t.last_seq) AS pending, ( SELECT count(*) AS count        FROM pannier.held h       WHERE ((h.target = t.target) AND (h.state = 'waiting'::text))) AS waiting, ( SELECT count(*) AS count        FROM pannier.held h       WHERE ((h.target = t.target) AND (h.state = 'dead'::text))) AS dead, t.loaded_at
   FROM (pannier.targets t  LEFT JOIN pannier.routes r ON ((r.route = t.route)))
  WHERE t.active;
CREATE TABLE pannier.markers ( route text, scope text, marker text );
CREATE TABLE pannier.marks ( route text, name text, value text );
CREATE VIEW pannier.queue AS
 SELECT held.id, held.route, held.target, held.state, held.reason, held.attempts, held.record, held.held_at, held.run_id
   FROM pannier.held
  WHERE (held.state <> 'dropped'::text);
CREATE SEQUENCE pannier.queue_ids START WITH 1 INCREMENT BY 1 NO MINVALUE NO MAXVALUE CACHE 1;
CREATE SEQUENCE pannier.run_ids START WITH 1 INCREMENT BY 1 NO MINVALUE NO MAXVALUE CACHE 1;
CREATE TABLE pannier.runs ( run_id bigint, route text, status text, started_at timestamp with time zone, finished_at timestamp with time zone, received bigint, changed bigint, deleted bigint, loaded bigint, error text, collect_failed boolean, load_failed boolean );
CREATE TABLE pannier.schedules ( route text, half text, timing text, due_at timestamp with time zone );
CREATE TABLE pannier.steps ( run_id bigint, "position" bigint, step text, target text, affected bigint, millis bigint, statement text );
CREATE TABLE pannier_keys.customers ( _key text COLLATE pg_catalog."C", _seq bigint, _first_seq bigint, _hash bigint, _cursor numeric(38,9), _scope text, _deleted boolean, _flagged boolean, _version_at timestamp with time zone );
CREATE TABLE pannier_keys.invoices ( _key text COLLATE pg_catalog."C", _seq bigint, _first_seq bigint, _hash bigint, _cursor numeric(38,9), _scope text, _deleted boolean, _flagged boolean, _version_at timestamp with time zone );
CREATE TABLE pannier_keys.lines ( _key text COLLATE pg_catalog."C", _seq bigint, _first_seq bigint, _hash bigint, _cursor numeric(38,9), _scope text, _deleted boolean, _flagged boolean, _version_at timestamp with time zone );
CREATE TABLE pannier_keys.orders ( _key text COLLATE pg_catalog."C", _seq bigint, _first_seq bigint, _hash bigint, _cursor numeric(38,9), _scope text, _deleted boolean, _flagged boolean, _version_at timestamp with time zone );
CREATE TABLE pannier_keys.products ( _key text COLLATE pg_catalog."C", _seq bigint, _first_seq bigint, _hash bigint, _cursor numeric(38,9), _scope text, _deleted boolean, _flagged boolean, _version_at timestamp with time zone );
CREATE TABLE pannier_keys.sales ( _key text COLLATE pg_catalog."C", _seq bigint, _first_seq bigint, _hash bigint, _cursor numeric(38,9), _scope text, _deleted boolean, _flagged boolean, _version_at timestamp with time zone );
CREATE TABLE psa.customers ( _seq bigint, _key text COLLATE pg_catalog."C", _record json, _deleted boolean, _collected_at timestamp with time zone, _run_id bigint, _change text, _version_at timestamp with time zone, _extract bigint, _first_seq bigint, _previous_seq bigint, _hash bigint, _cursor numeric(38,9), _cursor_at timestamp with time zone, _scope text );
CREATE TABLE psa.invoices ( _seq bigint, _key text COLLATE pg_catalog."C", _record json, _deleted boolean, _collected_at timestamp with time zone, _run_id bigint, _change text, _version_at timestamp with time zone, _extract bigint, _first_seq bigint, _previous_seq bigint, _hash bigint, _cursor numeric(38,9), _cursor_at timestamp with time zone, _scope text );
CREATE TABLE psa.lines ( _seq bigint, _key text COLLATE pg_catalog."C", _record json, _deleted boolean, _collected_at timestamp with time zone, _run_id bigint, _change text, _version_at timestamp with time zone, _extract bigint, _first_seq bigint, _previous_seq bigint, _hash bigint, _cursor numeric(38,9), _cursor_at timestamp with time zone, _scope text );
CREATE TABLE psa.orders ( _seq bigint, _key text COLLATE pg_catalog."C", _record json, _deleted boolean, _collected_at timestamp with time zone, _run_id bigint, _change text, _version_at timestamp with time zone, _extract bigint, _first_seq bigint, _previous_seq bigint, _hash bigint, _cursor numeric(38,9), _cursor_at timestamp with time zone, _scope text );
CREATE TABLE psa.products ( _seq bigint, _key text COLLATE pg_catalog."C", _record json, _deleted boolean, _collected_at timestamp with time zone, _run_id bigint, _change text, _version_at timestamp with time zone, _extract bigint, _first_seq bigint, _previous_seq bigint, _hash bigint, _cursor numeric(38,9), _cursor_at timestamp with time zone, _scope text );
CREATE TABLE psa.sales ( _seq bigint, _key text COLLATE pg_catalog."C", _record json, _deleted boolean, _collected_at timestamp with time zone, _run_id bigint, _change text, _version_at timestamp with time zone, _extract bigint, _first_seq bigint, _previous_seq bigint, _hash bigint, _cursor numeric(38,9), _cursor_at timestamp with time zone, _scope text );
CREATE TABLE public.c_append ( id bigint, name text, credit numeric(18,2), _seq bigint, _key text COLLATE pg_catalog."C", _change text, _loaded_at timestamp with time zone, _run_id bigint );
CREATE VIEW public.c_append_latest AS
 SELECT c_append.id, c_append.name, c_append.credit, c_append._seq, c_append._key, c_append._change, c_append._loaded_at, c_append._run_id
   FROM public.c_append
  WHERE (c_append._seq IN ( SELECT max(c_append_1._seq) AS max        FROM public.c_append c_append_1       WHERE (c_append_1._change <> 'older'::text)       GROUP BY c_append_1._key));
CREATE TABLE public.c_append_new ( id bigint, name text, credit numeric(18,2), _key text COLLATE pg_catalog."C", _loaded_at timestamp with time zone, _run_id bigint );
CREATE TABLE public.c_mirror ( id bigint, name text, credit numeric(18,2), _key text COLLATE pg_catalog."C", _loaded_at timestamp with time zone, _run_id bigint );
CREATE TABLE public.c_replace ( id bigint, name text, credit numeric(18,2), _key text COLLATE pg_catalog."C", _loaded_at timestamp with time zone, _run_id bigint );
CREATE TABLE public.c_snapshot ( id bigint, name text, credit numeric(18,2), _key text COLLATE pg_catalog."C", _snapshot_at timestamp with time zone, _loaded_at timestamp with time zone, _run_id bigint );
CREATE TABLE public.c_truncate ( id bigint, name text, credit numeric(18,2), _key text COLLATE pg_catalog."C", _loaded_at timestamp with time zone, _run_id bigint );
CREATE TABLE public.c_upsert ( id bigint, name text, credit numeric(18,2), _key text COLLATE pg_catalog."C", _deleted_at timestamp with time zone, _loaded_at timestamp with time zone, _run_id bigint );
CREATE TABLE public.fact_order ( id bigint, customer_id bigint, quantity bigint, code text, code_number bigint, customer_sk bigint, _key text COLLATE pg_catalog."C", _version_at timestamp with time zone, _deleted_at timestamp with time zone, _loaded_at timestamp with time zone, _run_id bigint );
CREATE TABLE public.invoice_tags ( parent_id bigint, value text, _key text COLLATE pg_catalog."C", _index bigint, _loaded_at timestamp with time zone, _run_id bigint );
CREATE TABLE public.invoices ( id bigint, updated timestamp with time zone, tags json, _key text COLLATE pg_catalog."C", _deleted_at timestamp with time zone, _loaded_at timestamp with time zone, _run_id bigint );
CREATE TABLE public.lines ( parent_id bigint, line bigint, amount numeric(18,2), _key text COLLATE pg_catalog."C", _loaded_at timestamp with time zone, _run_id bigint );
CREATE TABLE public.products ( id bigint, name text, _key text COLLATE pg_catalog."C", _deleted_at timestamp with time zone, _loaded_at timestamp with time zone, _run_id bigint );
CREATE TABLE public.sales ( item text, price bigint, _loaded_at timestamp with time zone, _run_id bigint );
INSERT INTO mart.dim_customer VALUES
(1, 1, 'Ada', 1.50, '1', '2025-01-01 00:00:00+00', '2025-01-02 00:00:00+00', false, 1, '2026-12-31 11:56:46.585487+00', 1),
(2, 2, 'Zoë', 20.00, '2', '2025-01-01 00:00:00+00', NULL, true, 1, '2026-12-31 11:56:46.585487+00', 1),
(3, 3, 'Cy', 3.00, '3', '2025-01-01 00:00:00+00', '2025-01-02 00:00:00+00', false, 1, '2026-12-31 11:56:46.585487+00', 1),
(4, 1, 'Ada L', 1.50, '1', '2025-01-02 00:00:00+00', NULL, true, 2, '2026-12-31 11:56:46.585487+00', 1),
(5, 4, 'Di', 4.00, '4', '2025-01-02 00:00:00+00', NULL, true, 1, '2026-12-31 11:56:46.585487+00', 1);
INSERT INTO pannier.extracts VALUES
('customers', 1, 1, '2026-12-31 11:56:44.73204+00', 'file', '2025-01-01.csv', '2026-12-31 11:56:44.88322+00', '2025-01-01 00:00:00+00', 3, 3, 3, 0, '{"cells":true,"zone":"UTC","columns":{"credit":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"point"},"id":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"unknown"},"name":{"content":"text","order":"unknown","dotted_order":"day_first","mark":"unknown"}},"delimiter":",","date_format":null,"mark":"point","forced_pattern":null}', 39, true),
('customers', 2, 1, '2026-12-31 11:56:44.73204+00', 'file', '2025-01-02.csv', '2026-12-31 11:56:45.163921+00', '2025-01-02 00:00:00+00', 6, 3, 2, 1, '{"cells":true,"zone":"UTC","columns":{"credit":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"point"},"id":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"unknown"},"name":{"content":"text","order":"unknown","dotted_order":"day_first","mark":"unknown"}},"delimiter":",","date_format":null,"mark":"point","forced_pattern":null}', 41, true),
('invoices', 1, 2, '2026-12-31 11:56:46.780961+00', 'pass', 'GET http://127.0.0.1:37879/invoices', '2026-12-31 11:56:46.806249+00', '2026-12-31 11:56:46.806249+00', 2, 2, 2, 0, '{"cells":false,"zone":"UTC","delimiter":"","date_format":null,"mark":"point","forced_pattern":null}', 58, true),
('lines', 1, 3, '2026-12-31 11:56:47.76388+00', 'pass', 'GET http://127.0.0.1:37879/lines/{parent.id}', '2026-12-31 11:56:47.76793+00', '2026-12-31 11:56:47.76793+00', 4, 4, 4, 0, '{"cells":false,"zone":"UTC","delimiter":"","date_format":null,"mark":"point","forced_pattern":null}', 37, true),
('orders', 1, 4, '2026-12-31 11:56:48.203274+00', 'file', '1.csv', '2026-12-31 11:56:48.287055+00', '2026-12-31 11:56:48.287055+00', 7, 10, 7, 0, '{"cells":true,"zone":"UTC","columns":{"code":{"content":"text","order":"unknown","dotted_order":"day_first","mark":"unknown"},"customerid":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"unknown"},"id":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"unknown"},"quantity":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"unknown"}},"delimiter":",","date_format":null,"mark":"point","forced_pattern":null}', 57, false),
('products', 1, 5, '2026-12-31 11:56:49.170746+00', 'pass', 'GET http://127.0.0.1:37879/products', '2026-12-31 11:56:49.183352+00', '2026-12-31 11:56:49.183352+00', 2, 2, 2, 0, '{"cells":false,"zone":"UTC","delimiter":"","date_format":null,"mark":"point","forced_pattern":null}', 22, true),
('sales', 1, 6, '2026-12-31 11:56:49.656564+00', 'file', '1.csv', '2026-12-31 11:56:49.736598+00', '2026-12-31 11:56:49.736598+00', 2, 2, 2, 0, '{"cells":true,"zone":"UTC","columns":{"item":{"content":"text","order":"unknown","dotted_order":"day_first","mark":"unknown"},"price":{"content":"numbers","order":"unknown","dotted_order":"day_first","mark":"unknown"}},"delimiter":",","date_format":null,"mark":"point","forced_pattern":null}', 26, true);
INSERT INTO pannier.files VALUES
('customers', '2025-01-01.csv', '8dd4bc9da84f2cb5820e55bbf86e13d9ad1e379cad6cb8b112955a4401ba6f3a', 3, 1, 1, '2025-01-01 00:00:00+00'),
('customers', '2025-01-02.csv', '1ecb82b149902cc3ff08ed20180bc68a419c3084d4caa94a4656431097d38093', 3, 1, 2, '2025-01-02 00:00:00+00'),
('orders', '1.csv', '7c9bd823cc71596e96a46c9865e25cf786117cc63cb3f7c865b18a17bc3c3238', 10, 4, 1, '2026-12-31 11:56:48.287055+00'),
('sales', '1.csv', '22b9506e358a4adb2f137a404d2741156a3c97918539e35a381c8928c325907e', 2, 6, 1, '2026-12-31 11:56:49.736598+00');
INSERT INTO pannier.format VALUES
(1);
INSERT INTO pannier.held VALUES
(1, 'orders', NULL, 'dead', '1.csv:7: the row has 2 fields where the header has 4', 1, '"6,2"', NULL, NULL, '49ff4651d2824f04', '2026-12-31 11:56:48.500873+00', 4),
(2, 'orders', NULL, 'dead', '1.csv:8: the key field id is empty. Mend the record at its source', 1, '{"id":null,"customer_id":"1","quantity":"1","code":"1"}', NULL, NULL, '248c3f79c68a1278', '2026-12-31 11:56:48.500873+00', 4),
(3, 'orders', NULL, 'dead', '1.csv:9: a later record, on line 10, has the same key and other values, and was taken instead. If both are real, add a field to primary_key', 1, '{"id":"7","customer_id":"2","quantity":"1","code":"1"}', NULL, NULL, 'b5953b435526fb26', '2026-12-31 11:56:48.500873+00', 4),
(4, 'orders', 'fact_order', 'waiting', 'customer_sk: there is no row yet in mart.dim_customer for customer_id', 1, '{"id":"2","customer_id":"9","quantity":"6","code":"1"}', 2, '2', NULL, '2026-12-31 11:56:48.961919+00', 4),
(5, 'orders', 'fact_order', 'dead', 'the value ''many'' does not fit the column quantity (bigint). Mend it at the source, or set columns: {quantity: text} or another type, and run pannier queue retry', 1, '{"id":"3","customer_id":"1","quantity":"many","code":"1"}', 3, '3', NULL, '2026-12-31 11:56:48.961919+00', 4),
(6, 'orders', 'fact_order', 'dead', 'the check quantity > 0 is false. Mend the record at its source, or change the check and run pannier queue retry', 1, '{"id":"4","customer_id":"1","quantity":"-1","code":"1"}', 4, '4', NULL, '2026-12-31 11:56:48.961919+00', 4),
(7, 'orders', 'fact_order', 'dead', 'the target''s SQL fails on this record: ERROR: invalid input syntax for type bigint: "x". Mend the expression, and run pannier queue retry', 1, '{"id":"5","customer_id":"1","quantity":"1","code":"x"}', 5, '5', NULL, '2026-12-31 11:56:48.961919+00', 4),
(9, 'products', NULL, 'dead', 'GET http://127.0.0.1:37879/product/{id}: HTTP 500, after 1 attempt(s). If this is passing, raise retry.attempts or retry.backoff.', 1, '{"id":3}', NULL, NULL, 'fetch:3', '2026-12-31 11:56:49.325763+00', 5),
(8, 'orders', 'fact_order', 'dropped', 'the check quantity > 0 is false. Mend the record at its source, or change the check and run pannier queue retry', 1, '{"id":"8","customer_id":"1","quantity":"-8","code":"1"}', 7, '8', NULL, '2026-12-31 11:56:48.961919+00', 4);
INSERT INTO pannier.markers VALUES
('products', '2', '1'),
('products', '1', '1');
INSERT INTO pannier.marks VALUES
('invoices', 'watermark', '2025-01-02T10:00:00Z'),
('lines', 'parent_seq', '2');
INSERT INTO pannier.routes VALUES
('customers', '{"primary_key":["id"],"incremental.cursor_field":[],"partition_by":[],"parent":[]}', 6, 2),
('invoices', '{"primary_key":["id"],"incremental.cursor_field":["updated"],"partition_by":[],"parent":[]}', 2, 1),
('lines', '{"primary_key":["line"],"incremental.cursor_field":[],"partition_by":[],"parent":["invoices"]}', 4, 1),
('orders', '{"primary_key":["id"],"incremental.cursor_field":[],"partition_by":[],"parent":[]}', 7, 1),
('products', '{"primary_key":["id"],"incremental.cursor_field":[],"partition_by":[],"parent":[]}', 2, 1),
('sales', '{"primary_key":[],"incremental.cursor_field":[],"partition_by":[],"parent":[]}', 2, 1);
INSERT INTO pannier.runs VALUES
(1, 'customers', 'ok', '2026-12-31 11:56:44.73204+00', '2026-12-31 11:56:46.68945+00', 6, 5, 1, 40, NULL, false, false),
(2, 'invoices', 'ok', '2026-12-31 11:56:46.780961+00', '2026-12-31 11:56:47.691187+00', 2, 2, 0, 5, NULL, false, false),
(3, 'lines', 'ok', '2026-12-31 11:56:47.76388+00', '2026-12-31 11:56:48.124666+00', 4, 4, 0, 4, NULL, false, false),
(4, 'orders', 'warning', '2026-12-31 11:56:48.203274+00', '2026-12-31 11:56:49.088945+00', 10, 7, 0, 2, '7 new dead letter(s). pannier queue list orders says why.', false, false),
(5, 'products', 'warning', '2026-12-31 11:56:49.170746+00', '2026-12-31 11:56:49.543144+00', 2, 2, 0, 2, '1 new dead letter(s). pannier queue list products says why.', false, false),
(6, 'sales', 'ok', '2026-12-31 11:56:49.656564+00', '2026-12-31 11:56:50.020498+00', 2, 2, 0, 2, NULL, false, false);
INSERT INTO pannier.steps VALUES
(1, 1, 'read 2025-01-01.csv', NULL, 3, 170, NULL);
INSERT INTO pannier.targets VALUES
('c_append', 'customers', true, 6, 2, '2026-12-31 11:56:45.438432+00', '{"strategy":"APPEND","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_seq","_key","_change","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('c_append_new', 'customers', true, 6, 2, '2026-12-31 11:56:45.645774+00', '{"strategy":"APPEND_NEW","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_key","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('c_upsert', 'customers', true, 6, 2, '2026-12-31 11:56:45.734946+00', '{"strategy":"UPSERT","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_key","_deleted_at","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('c_mirror', 'customers', true, 6, 2, '2026-12-31 11:56:45.891993+00', '{"strategy":"MIRROR","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_key","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('c_replace', 'customers', true, 6, 2, '2026-12-31 11:56:46.075533+00', '{"strategy":"REPLACE","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_key","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('c_truncate', 'customers', true, 6, 2, '2026-12-31 11:56:46.252091+00', '{"strategy":"TRUNCATE","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_key","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('c_snapshot', 'customers', true, 6, 2, '2026-12-31 11:56:46.419467+00', '{"strategy":"SNAPSHOT","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","credit","_key","_snapshot_at","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('mart.dim_customer', 'customers', true, 6, 2, '2026-12-31 11:56:46.585487+00', '{"strategy":"SCD2","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":\"customer_sk\",\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["customer_sk","id","name","credit","_key","_valid_from","_valid_to","_is_current","_version","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]},{"column":"credit","plain_column":"credit","digits":2,"seen_in":1,"typed_in":1,"path":["credit"],"type":["DECIMAL",18,2,""]}]}'),
('invoices', 'invoices', true, 2, 1, '2026-12-31 11:56:47.331451+00', '{"strategy":"UPSERT","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","updated","tags","_key","_deleted_at","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"updated","plain_column":"updated","digits":0,"seen_in":1,"typed_in":1,"path":["updated"],"type":["TIMESTAMP",0,0,""]},{"column":"tags","plain_column":"tags","digits":0,"seen_in":1,"typed_in":1,"path":["tags"],"type":["JSON",0,0,""]}]}'),
('sales', 'sales', true, 2, 1, '2026-12-31 11:56:49.944402+00', '{"strategy":"APPEND","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["item","price","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"item","plain_column":"item","digits":0,"seen_in":1,"typed_in":1,"path":["item"],"type":["TEXT",0,0,""]},{"column":"price","plain_column":"price","digits":1,"seen_in":1,"typed_in":1,"path":["price"],"type":["BIGINT",0,0,""]}]}'),
('invoice_tags', 'invoices', true, 2, 1, '2026-12-31 11:56:47.611637+00', '{"strategy":"MIRROR","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":\"tags\",\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["parent_id","value","_key","_index","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"parent_id","plain_column":"parent_id","digits":1,"seen_in":1,"typed_in":1,"path":["parent_id"],"type":["BIGINT",0,0,""]},{"column":"value","plain_column":"value","digits":0,"seen_in":1,"typed_in":1,"path":["value"],"type":["TEXT",0,0,""]}]}'),
('lines', 'lines', true, 4, 1, '2026-12-31 11:56:48.043919+00', '{"strategy":"MIRROR","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["parent_id","line","amount","_key","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"parent_id","plain_column":"parent_id","digits":1,"seen_in":1,"typed_in":1,"path":["parent_id"],"type":["BIGINT",0,0,""]},{"column":"line","plain_column":"line","digits":1,"seen_in":1,"typed_in":1,"path":["line"],"type":["BIGINT",0,0,""]},{"column":"amount","plain_column":"amount","digits":1,"seen_in":1,"typed_in":1,"path":["amount"],"type":["DECIMAL",18,2,""]}]}'),
('fact_order', 'orders', true, 7, 1, '2026-12-31 11:56:48.961919+00', '{"strategy":"UPSERT","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{\"code_number\":[\"cast(code as bigint)\",null]},\"lookups\":{\"customer_sk\":{\"target\":\"mart.dim_customer\",\"at\":null,\"match\":{\"customer_id\":\"id\"}}},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{quantity=bigint}","require":"","adopted":false,"own_columns":["id","customer_id","quantity","code","code_number","customer_sk","_key","_version_at","_deleted_at","_loaded_at","_run_id"],"dimensions":{"mart.dim_customer":"2026-12-31T11:56:46.585487Z"},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"customer_id","plain_column":"customer_id","digits":1,"seen_in":1,"typed_in":1,"path":["customer_id"],"type":["BIGINT",0,0,""]},{"column":"quantity","plain_column":"quantity","digits":1,"seen_in":1,"typed_in":0,"path":["quantity"],"type":["BIGINT",0,0,""]},{"column":"code","plain_column":"code","digits":0,"seen_in":1,"typed_in":1,"path":["code"],"type":["TEXT",0,0,""]}]}'),
('products', 'products', true, 2, 1, '2026-12-31 11:56:49.449944+00', '{"strategy":"UPSERT","definition":"{\"select\":[],\"exclude\":[],\"ignore\":[],\"rename\":{},\"derive\":{},\"lookups\":{},\"where\":null,\"surrogate_key\":null,\"unnest\":null,\"period\":\"DAY\",\"ignores_new_columns\":false}","declared":"{}","require":"","adopted":false,"own_columns":["id","name","_key","_deleted_at","_loaded_at","_run_id"],"dimensions":{},"fields":[{"column":"id","plain_column":"id","digits":1,"seen_in":1,"typed_in":1,"path":["id"],"type":["BIGINT",0,0,""]},{"column":"name","plain_column":"name","digits":0,"seen_in":1,"typed_in":1,"path":["name"],"type":["TEXT",0,0,""]}]}');
INSERT INTO pannier_keys.customers VALUES
('2', 2, 2, -6636167993583490769, NULL, NULL, false, false, '2025-01-01 00:00:00+00'),
('1', 4, 1, 2300515817775038661, NULL, NULL, false, false, '2025-01-02 00:00:00+00'),
('4', 5, 5, 2835132873858134801, NULL, NULL, false, false, '2025-01-02 00:00:00+00'),
('3', 6, 3, -3220485438968171558, NULL, NULL, true, false, '2025-01-02 00:00:00+00');
INSERT INTO pannier_keys.invoices VALUES
('1', 1, 1, -6333943044981647623, 1735725600.000000000, NULL, false, false, '2025-01-01 10:00:00+00'),
('2', 2, 2, -1145259052021865424, 1735812000.000000000, NULL, false, false, '2025-01-02 10:00:00+00');
INSERT INTO pannier_keys.lines VALUES
('["1","1"]', 1, 1, 5088284822853079042, NULL, '1', false, false, '2026-12-31 11:56:47.76793+00'),
('["1","2"]', 2, 2, -3997296196577720178, NULL, '1', false, false, '2026-12-31 11:56:47.76793+00'),
('["2","1"]', 3, 3, 7791937207806829589, NULL, '2', false, false, '2026-12-31 11:56:47.76793+00'),
('["2","2"]', 4, 4, -1293643811623969631, NULL, '2', false, false, '2026-12-31 11:56:47.76793+00');
INSERT INTO pannier_keys.orders VALUES
('1', 1, 1, 1181575033160930611, NULL, NULL, false, false, '2026-12-31 11:56:48.287055+00'),
('2', 2, 2, 2605886962154777671, NULL, NULL, false, false, '2026-12-31 11:56:48.287055+00'),
('3', 3, 3, 5694793166468066360, NULL, NULL, false, false, '2026-12-31 11:56:48.287055+00'),
('4', 4, 4, 2645963914428571532, NULL, NULL, false, false, '2026-12-31 11:56:48.287055+00'),
('5', 5, 5, 6112230985850342645, NULL, NULL, false, false, '2026-12-31 11:56:48.287055+00'),
('7', 6, 6, -3977998734117206726, NULL, NULL, false, false, '2026-12-31 11:56:48.287055+00'),
('8', 7, 7, -3033682446069790221, NULL, NULL, false, false, '2026-12-31 11:56:48.287055+00');
INSERT INTO pannier_keys.products VALUES
('2', 1, 1, 7267386591590097345, NULL, '2', false, false, '2026-12-31 11:56:49.183352+00'),
('1', 2, 2, 7267386591590097345, NULL, '1', false, false, '2026-12-31 11:56:49.183352+00');
INSERT INTO pannier_keys.sales VALUES
('1#1', 1, 1, 7721063216987355540, NULL, NULL, false, false, '2026-12-31 11:56:49.736598+00'),
('1#2', 2, 2, 7721063216987355540, NULL, NULL, false, false, '2026-12-31 11:56:49.736598+00');
INSERT INTO psa.customers VALUES
(1, '1', '{"id":"1","name":"Ada","credit":"1.50"}', false, '2026-12-31 11:56:44.88322+00', 1, 'new', '2025-01-01 00:00:00+00', 1, 1, NULL, -7177162201973841012, NULL, NULL, NULL),
(2, '2', '{"id":"2","name":"Zoë","credit":"20"}', false, '2026-12-31 11:56:44.88322+00', 1, 'new', '2025-01-01 00:00:00+00', 1, 2, NULL, -6636167993583490769, NULL, NULL, NULL),
(3, '3', '{"id":"3","name":"Cy","credit":"3"}', false, '2026-12-31 11:56:44.88322+00', 1, 'new', '2025-01-01 00:00:00+00', 1, 3, NULL, -3220485438968171558, NULL, NULL, NULL),
(4, '1', '{"id":"1","name":"Ada L","credit":"1.50"}', false, '2026-12-31 11:56:45.163921+00', 1, 'changed', '2025-01-02 00:00:00+00', 2, 1, 1, 2300515817775038661, NULL, NULL, NULL),
(5, '4', '{"id":"4","name":"Di","credit":"4"}', false, '2026-12-31 11:56:45.163921+00', 1, 'new', '2025-01-02 00:00:00+00', 2, 5, NULL, 2835132873858134801, NULL, NULL, NULL),
(6, '3', NULL, true, '2026-12-31 11:56:45.163921+00', 1, 'deleted', '2025-01-02 00:00:00+00', 2, 3, 3, -3220485438968171558, NULL, NULL, NULL);
INSERT INTO psa.invoices VALUES
(1, '1', '{"id":1,"updated":"2025-01-01T10:00:00Z","tags":["a","b"]}', false, '2026-12-31 11:56:46.806249+00', 2, 'new', '2025-01-01 10:00:00+00', 1, 1, NULL, -6333943044981647623, 1735725600.000000000, '2025-01-01 10:00:00+00', NULL),
(2, '2', '{"id":2,"updated":"2025-01-02T10:00:00Z","tags":["c"]}', false, '2026-12-31 11:56:46.806249+00', 2, 'new', '2025-01-02 10:00:00+00', 1, 2, NULL, -1145259052021865424, 1735812000.000000000, '2025-01-02 10:00:00+00', NULL);
INSERT INTO psa.lines VALUES
(1, '["1","1"]', '{"parent_id":1,"line":1,"amount":1.5}', false, '2026-12-31 11:56:47.76793+00', 3, 'new', '2026-12-31 11:56:47.76793+00', 1, 1, NULL, 5088284822853079042, NULL, NULL, '1'),
(2, '["1","2"]', '{"parent_id":1,"line":2,"amount":2}', false, '2026-12-31 11:56:47.76793+00', 3, 'new', '2026-12-31 11:56:47.76793+00', 1, 2, NULL, -3997296196577720178, NULL, NULL, '1'),
(3, '["2","1"]', '{"parent_id":2,"line":1,"amount":1.5}', false, '2026-12-31 11:56:47.76793+00', 3, 'new', '2026-12-31 11:56:47.76793+00', 1, 3, NULL, 7791937207806829589, NULL, NULL, '2'),
(4, '["2","2"]', '{"parent_id":2,"line":2,"amount":2}', false, '2026-12-31 11:56:47.76793+00', 3, 'new', '2026-12-31 11:56:47.76793+00', 1, 4, NULL, -1293643811623969631, NULL, NULL, '2');
INSERT INTO psa.orders VALUES
(1, '1', '{"id":"1","customer_id":"1","quantity":"5","code":"007"}', false, '2026-12-31 11:56:48.287055+00', 4, 'new', '2026-12-31 11:56:48.287055+00', 1, 1, NULL, 1181575033160930611, NULL, NULL, NULL),
(2, '2', '{"id":"2","customer_id":"9","quantity":"6","code":"1"}', false, '2026-12-31 11:56:48.287055+00', 4, 'new', '2026-12-31 11:56:48.287055+00', 1, 2, NULL, 2605886962154777671, NULL, NULL, NULL),
(3, '3', '{"id":"3","customer_id":"1","quantity":"many","code":"1"}', false, '2026-12-31 11:56:48.287055+00', 4, 'new', '2026-12-31 11:56:48.287055+00', 1, 3, NULL, 5694793166468066360, NULL, NULL, NULL),
(4, '4', '{"id":"4","customer_id":"1","quantity":"-1","code":"1"}', false, '2026-12-31 11:56:48.287055+00', 4, 'new', '2026-12-31 11:56:48.287055+00', 1, 4, NULL, 2645963914428571532, NULL, NULL, NULL),
(5, '5', '{"id":"5","customer_id":"1","quantity":"1","code":"x"}', false, '2026-12-31 11:56:48.287055+00', 4, 'new', '2026-12-31 11:56:48.287055+00', 1, 5, NULL, 6112230985850342645, NULL, NULL, NULL),
(6, '7', '{"id":"7","customer_id":"2","quantity":"2","code":"1"}', false, '2026-12-31 11:56:48.287055+00', 4, 'new', '2026-12-31 11:56:48.287055+00', 1, 6, NULL, -3977998734117206726, NULL, NULL, NULL),
(7, '8', '{"id":"8","customer_id":"1","quantity":"-8","code":"1"}', false, '2026-12-31 11:56:48.287055+00', 4, 'new', '2026-12-31 11:56:48.287055+00', 1, 7, NULL, -3033682446069790221, NULL, NULL, NULL);
INSERT INTO psa.products VALUES
(1, '2', '{"id":2,"name":"bolt"}', false, '2026-12-31 11:56:49.183352+00', 5, 'new', '2026-12-31 11:56:49.183352+00', 1, 1, NULL, 7267386591590097345, NULL, NULL, '2'),
(2, '1', '{"id":1,"name":"bolt"}', false, '2026-12-31 11:56:49.183352+00', 5, 'new', '2026-12-31 11:56:49.183352+00', 1, 2, NULL, 7267386591590097345, NULL, NULL, '1');
INSERT INTO psa.sales VALUES
(1, '1#1', '{"item":"tea","price":"3"}', false, '2026-12-31 11:56:49.736598+00', 6, 'new', '2026-12-31 11:56:49.736598+00', 1, 1, NULL, 7721063216987355540, NULL, NULL, NULL),
(2, '1#2', '{"item":"tea","price":"3"}', false, '2026-12-31 11:56:49.736598+00', 6, 'new', '2026-12-31 11:56:49.736598+00', 1, 2, NULL, 7721063216987355540, NULL, NULL, NULL);
INSERT INTO public.c_append VALUES
(1, 'Ada', 1.50, 1, '1', 'new', '2026-12-31 11:56:45.438432+00', 1),
(2, 'Zoë', 20.00, 2, '2', 'new', '2026-12-31 11:56:45.438432+00', 1),
(3, 'Cy', 3.00, 3, '3', 'new', '2026-12-31 11:56:45.438432+00', 1),
(1, 'Ada L', 1.50, 4, '1', 'changed', '2026-12-31 11:56:45.438432+00', 1),
(4, 'Di', 4.00, 5, '4', 'new', '2026-12-31 11:56:45.438432+00', 1);
INSERT INTO public.c_append_new VALUES
(1, 'Ada', 1.50, '1', '2026-12-31 11:56:45.645774+00', 1),
(2, 'Zoë', 20.00, '2', '2026-12-31 11:56:45.645774+00', 1),
(3, 'Cy', 3.00, '3', '2026-12-31 11:56:45.645774+00', 1),
(4, 'Di', 4.00, '4', '2026-12-31 11:56:45.645774+00', 1);
INSERT INTO public.c_mirror VALUES
(2, 'Zoë', 20.00, '2', '2026-12-31 11:56:45.891993+00', 1),
(1, 'Ada L', 1.50, '1', '2026-12-31 11:56:45.891993+00', 1),
(4, 'Di', 4.00, '4', '2026-12-31 11:56:45.891993+00', 1);
INSERT INTO public.c_replace VALUES
(2, 'Zoë', 20.00, '2', '2026-12-31 11:56:46.075533+00', 1),
(1, 'Ada L', 1.50, '1', '2026-12-31 11:56:46.075533+00', 1),
(4, 'Di', 4.00, '4', '2026-12-31 11:56:46.075533+00', 1);
INSERT INTO public.c_snapshot VALUES
(1, 'Ada', 1.50, '1', '2025-01-01 00:00:00+00', '2026-12-31 11:56:46.419467+00', 1),
(1, 'Ada L', 1.50, '1', '2025-01-02 00:00:00+00', '2026-12-31 11:56:46.419467+00', 1),
(2, 'Zoë', 20.00, '2', '2025-01-01 00:00:00+00', '2026-12-31 11:56:46.419467+00', 1),
(2, 'Zoë', 20.00, '2', '2025-01-02 00:00:00+00', '2026-12-31 11:56:46.419467+00', 1),
(3, 'Cy', 3.00, '3', '2025-01-01 00:00:00+00', '2026-12-31 11:56:46.419467+00', 1),
(4, 'Di', 4.00, '4', '2025-01-02 00:00:00+00', '2026-12-31 11:56:46.419467+00', 1);
INSERT INTO public.c_truncate VALUES
(2, 'Zoë', 20.00, '2', '2026-12-31 11:56:46.252091+00', 1),
(1, 'Ada L', 1.50, '1', '2026-12-31 11:56:46.252091+00', 1),
(4, 'Di', 4.00, '4', '2026-12-31 11:56:46.252091+00', 1);
INSERT INTO public.c_upsert VALUES
(2, 'Zoë', 20.00, '2', NULL, '2026-12-31 11:56:45.734946+00', 1),
(1, 'Ada L', 1.50, '1', NULL, '2026-12-31 11:56:45.734946+00', 1),
(4, 'Di', 4.00, '4', NULL, '2026-12-31 11:56:45.734946+00', 1),
(3, 'Cy', 3.00, '3', '2025-01-02 00:00:00+00', '2026-12-31 11:56:45.734946+00', 1);
INSERT INTO public.fact_order VALUES
(1, 1, 5, '007', 7, 4, '1', '2026-12-31 11:56:48.287055+00', NULL, '2026-12-31 11:56:48.961919+00', 4),
(7, 2, 2, '1', 1, 2, '7', '2026-12-31 11:56:48.287055+00', NULL, '2026-12-31 11:56:48.961919+00', 4);
INSERT INTO public.invoice_tags VALUES
(1, 'a', '1', 0, '2026-12-31 11:56:47.611637+00', 2),
(1, 'b', '1', 1, '2026-12-31 11:56:47.611637+00', 2),
(2, 'c', '2', 0, '2026-12-31 11:56:47.611637+00', 2);
INSERT INTO public.invoices VALUES
(1, '2025-01-01 10:00:00+00', '["a","b"]', '1', NULL, '2026-12-31 11:56:47.331451+00', 2),
(2, '2025-01-02 10:00:00+00', '["c"]', '2', NULL, '2026-12-31 11:56:47.331451+00', 2);
INSERT INTO public.lines VALUES
(1, 1, 1.50, '["1","1"]', '2026-12-31 11:56:48.043919+00', 3),
(1, 2, 2.00, '["1","2"]', '2026-12-31 11:56:48.043919+00', 3),
(2, 1, 1.50, '["2","1"]', '2026-12-31 11:56:48.043919+00', 3),
(2, 2, 2.00, '["2","2"]', '2026-12-31 11:56:48.043919+00', 3);
INSERT INTO public.products VALUES
(2, 'bolt', '2', NULL, '2026-12-31 11:56:49.449944+00', 5),
(1, 'bolt', '1', NULL, '2026-12-31 11:56:49.449944+00', 5);
INSERT INTO public.sales VALUES
('tea', 3, '2026-12-31 11:56:49.944402+00', 6),
('tea', 3, '2026-12-31 11:56:49.944402+00', 6);
SELECT pg_catalog.setval('pannier.queue_ids', 9, true);
SELECT pg_catalog.setval('pannier.run_ids', 6, true);
CREATE INDEX dim_customer__by___key ON mart.dim_customer USING btree (_key);
CREATE INDEX dim_customer__by__customer_sk ON mart.dim_customer USING btree (customer_sk);
CREATE INDEX dim_customer__by__id ON mart.dim_customer USING btree (id);
CREATE INDEX extracts__by__route__extract_id ON pannier.extracts USING btree (route, extract_id);
CREATE INDEX files__by__route__extract_id ON pannier.files USING btree (route, extract_id);
CREATE INDEX files__by__route__name ON pannier.files USING btree (route, name);
CREATE INDEX held__by__route__fingerprint ON pannier.held USING btree (route, fingerprint);
CREATE INDEX held__by__target__seq ON pannier.held USING btree (target, seq);
CREATE INDEX markers__by__route__scope ON pannier.markers USING btree (route, scope);
CREATE INDEX runs__by__route__run_id ON pannier.runs USING btree (route, run_id);
CREATE INDEX steps__by__run_id ON pannier.steps USING btree (run_id);
CREATE UNIQUE INDEX customers__by___key ON pannier_keys.customers USING btree (_key);
CREATE UNIQUE INDEX invoices__by___key ON pannier_keys.invoices USING btree (_key);
CREATE UNIQUE INDEX lines__by___key ON pannier_keys.lines USING btree (_key);
CREATE INDEX lines__by___scope ON pannier_keys.lines USING hash (_scope);
CREATE UNIQUE INDEX orders__by___key ON pannier_keys.orders USING btree (_key);
CREATE UNIQUE INDEX products__by___key ON pannier_keys.products USING btree (_key);
CREATE INDEX products__by___scope ON pannier_keys.products USING hash (_scope);
CREATE UNIQUE INDEX sales__by___key ON pannier_keys.sales USING btree (_key);
CREATE INDEX customers__by___hash ON psa.customers USING btree (_hash);
CREATE UNIQUE INDEX customers__by___seq ON psa.customers USING btree (_seq);
CREATE INDEX invoices__by___hash ON psa.invoices USING btree (_hash);
CREATE UNIQUE INDEX invoices__by___seq ON psa.invoices USING btree (_seq);
CREATE INDEX lines__by___hash ON psa.lines USING btree (_hash);
CREATE UNIQUE INDEX lines__by___seq ON psa.lines USING btree (_seq);
CREATE INDEX orders__by___hash ON psa.orders USING btree (_hash);
CREATE UNIQUE INDEX orders__by___seq ON psa.orders USING btree (_seq);
CREATE INDEX products__by___hash ON psa.products USING btree (_hash);
CREATE UNIQUE INDEX products__by___seq ON psa.products USING btree (_seq);
CREATE INDEX sales__by___hash ON psa.sales USING btree (_hash);
CREATE UNIQUE INDEX sales__by___seq ON psa.sales USING btree (_seq);
CREATE INDEX c_append__by___key ON public.c_append USING btree (_key);
CREATE INDEX c_append__by__id ON public.c_append USING btree (id);
CREATE INDEX c_append_new__by___key ON public.c_append_new USING btree (_key);
CREATE INDEX c_append_new__by__id ON public.c_append_new USING btree (id);
CREATE INDEX c_mirror__by___key ON public.c_mirror USING btree (_key);
CREATE INDEX c_mirror__by__id ON public.c_mirror USING btree (id);
CREATE INDEX c_replace__by___key ON public.c_replace USING btree (_key);
CREATE INDEX c_replace__by__id ON public.c_replace USING btree (id);
CREATE INDEX c_snapshot__by___snapshot_at___key ON public.c_snapshot USING btree (_snapshot_at, _key);
CREATE INDEX c_snapshot__by__id ON public.c_snapshot USING btree (id);
CREATE INDEX c_truncate__by___key ON public.c_truncate USING btree (_key);
CREATE INDEX c_truncate__by__id ON public.c_truncate USING btree (id);
CREATE INDEX c_upsert__by___key ON public.c_upsert USING btree (_key);
CREATE INDEX c_upsert__by__id ON public.c_upsert USING btree (id);
CREATE INDEX fact_order__by___key ON public.fact_order USING btree (_key);
CREATE INDEX fact_order__by__customer_id ON public.fact_order USING btree (customer_id);
CREATE INDEX fact_order__by__id ON public.fact_order USING btree (id);
CREATE INDEX invoice_tags__by___key ON public.invoice_tags USING btree (_key);
CREATE INDEX invoice_tags__by__parent_id ON public.invoice_tags USING btree (parent_id);
CREATE INDEX invoices__by___key ON public.invoices USING btree (_key);
CREATE INDEX invoices__by__id ON public.invoices USING btree (id);
CREATE INDEX lines__by___key ON public.lines USING btree (_key);
CREATE INDEX lines__by__parent_id__line ON public.lines USING btree (parent_id, line);
CREATE INDEX products__by___key ON public.products USING btree (_key);
CREATE INDEX products__by__id ON public.products USING btree (id);
