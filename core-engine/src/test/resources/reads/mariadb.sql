-- Syntax and types that only MariaDB has.
/* ordered */ with v(a, b) as (values (1, 'x'), (3, 'y')) select a, b, count(*) from v join person on age = a group by a, b order by a
/* refused */ with recursive b as (select n from a), a(n) as (select id from item) select count(*) from b, person
-- A UUID is sent as text, but not ordered as text.
create table side.device (u uuid)
insert into side.device values ('123e4567-e89b-12d3-a456-426655440000'), ('023e4567-e89b-12d3-a456-526655440000')
/* ordered */ select u from (select u from side.device union all select u from side.device) d join person p on p.id = 1 order by u
select * from (values (1, 'a'), (3, 'b')) v join person p on p.age = v.`1` join item i on i.id = p.boss
-- ENCRYPT draws a salt at each call, so no shard may work it out once for several joined rows.
/* plan: Gather */ select p.id, i.id, length(encrypt(p.name)) from person p join item i on i.shelf = p.age

-- YEAR(2) prints two digits of the four that it compares.
/* ordered */ select brief from epoch order by brief
select min(brief), max(brief), count(distinct brief) from epoch
select a.id, b.id from epoch a join epoch b on a.brief < b.brief
select brief from epoch union select made from epoch
