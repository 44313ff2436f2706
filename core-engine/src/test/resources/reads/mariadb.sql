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
-- A spread of exact numbers merges: of one row, of equal rows, and of NULLs too.
/* plan: !Gather */ select stddev(qty), std(price), stddev_samp(price), variance(qty), var_pop(price), var_samp(qty * price) from sale
/* plan: !Gather */ select item_id, qty, stddev(price), stddev_samp(price), var_samp(id), count(distinct note) from sale group by item_id, qty
/* plan: !Gather */ select i.shelf, variance(s.price), stddev_samp(i.cost) from item i left join sale s on s.item_id = i.id group by i.shelf
-- The server's own rounding errors show in these, so it takes over.
/* plan: !Gather */ select qty, variance(serial), stddev(serial) from sale group by qty
select variance(serial), stddev(serial) from sale where id > 1
select variance(serial), stddev(serial) from sale where id > 2
/* plan: Gather */ select stddev(qty / 3), stddev(qty) * 1000000 from sale
/* ordered */ /* plan: Gather */ select qty, stddev(price) from sale group by qty order by 2, 1
