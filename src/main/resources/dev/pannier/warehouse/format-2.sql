-- The entries that a deletion feed gave when it was last read, so that each deletes only once.
create table pannier.feed_entries (route text, fingerprint bigint, times bigint);

-- The listed IDs and parents whose fetch gave a 404 or 410, and which are still asked for again.
-- A confirmation is such a reply in an extract in which other fetches succeeded.
create table pannier.not_found (route text, scope text, record text, confirmations bigint);

-- The keys that a key list names and that no extract has brought, and whether all of the source has
-- been read in search of them.
create table pannier.uncollected (route text, record_key text, sought boolean);
