create schema if not exists pannier;
create schema if not exists psa;
create schema if not exists pannier_keys;

create table pannier.format (version integer not null);
insert into pannier.format values (0);

create sequence pannier.run_ids;
create sequence pannier.queue_ids;

-- How far each route has collected. The identity holds its key, cursor field and partitioning.
create table pannier.routes (route text, identity text, last_seq bigint, last_extract bigint);

-- What a route remembers between extracts: its watermark, a stream's offsets.
create table pannier.marks (route text, name text, value text);

-- What changed_field was for each listed ID, when its record was last fetched.
create table pannier.markers (route text, scope text, marker text);

create table pannier.extracts (
  route text, extract_id bigint, run_id bigint, run_started_at timestamptz, kind text, name text,
  started_at timestamptz, dated_at timestamptz, last_seq bigint,
  received bigint, changed bigint, deleted bigint, spelling text, largest_record bigint, whole boolean);

create table pannier.files (
  route text, name text, sha256 text, records bigint, run_id bigint, extract_id bigint, dated_at timestamptz);

-- How far each target has loaded. The model holds its columns' fields and types.
create table pannier.targets (
  target text, route text, active boolean, last_seq bigint, last_extract bigint, loaded_at timestamptz, model text);

-- The queue, and what was dropped from it, so that a dead letter is recorded only once. A row with
-- a target is the PSA row seq. One without never became a version, and is known by its fingerprint.
create table pannier.held (
  id bigint, route text, target text, state text, reason text, attempts bigint, record json,
  seq bigint, record_key text, fingerprint text, held_at timestamptz, run_id bigint);

-- Whether a half failed is null if the run had no such half, or did not finish.
create table pannier.runs (
  run_id bigint, route text, status text, started_at timestamptz, finished_at timestamptz,
  received bigint, changed bigint, deleted bigint, loaded bigint, error text,
  collect_failed boolean, load_failed boolean);

-- When each schedule is next due. A time in the past is a missed firing.
create table pannier.schedules (route text, half text, timing text, due_at timestamptz);

create table pannier.steps (
  run_id bigint, position bigint, step text, target text, affected bigint, millis bigint, statement text);

create view pannier.queue as
select id, route, target, state, reason, attempts, record, held_at, run_id
from pannier.held where state <> 'dropped';

create view pannier.load_status as
select t.route, t.target, coalesce(r.last_seq, 0) - t.last_seq as pending,
  (select count(*) from pannier.held h where h.target = t.target and h.state = 'waiting') as waiting,
  (select count(*) from pannier.held h where h.target = t.target and h.state = 'dead') as dead,
  t.loaded_at
from pannier.targets t left join pannier.routes r on r.route = t.route
where t.active;
