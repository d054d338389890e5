-- The entries that a deletion feed gave when it was last read, so that each deletes only once.
create table pannier.feed_entries (route text, record_key text, fingerprint bigint, occurrence bigint);
