-- A new key would count the rows that this transaction has deleted, and a copy has none of them.
create or replace table pannier.marks as select * from pannier.marks;
create or replace table pannier.schedules as select * from pannier.schedules;
create or replace table pannier.targets as select * from pannier.targets;

-- Only the tables that stay small have keys. With one, changing 1% of a million markers takes 16
-- times as long, and the file is 10 times as large.
alter table pannier.routes add primary key (route);
alter table pannier.marks add primary key (route, name);
alter table pannier.targets add primary key (target);
alter table pannier.schedules add primary key (route, half);
