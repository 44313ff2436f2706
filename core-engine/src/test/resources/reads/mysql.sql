-- Syntax and types that only MySQL has.
/* ordered */ select p.id, l.m from person p, lateral (select max(qty) m from sale where person_id = p.id) l order by l.m, p.id
/* ordered */ select a, b, count(*) from (values row(1, 'x'), row(3, 'y')) v(a, b) join person on age = a group by a, b order by a
select * from (values row(1, 'a'), row(3, 'b')) v join person p on p.age = v.column_0 join item i on i.id = p.boss
-- The CTE is worked out again for each outer row.
select id, (with recursive c(n) as (select p.age union all select n + 1 from c join item on item.id = n where n < 5) select count(*) from c) from person p
