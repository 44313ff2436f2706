-- A correlated subquery that never has two rows is a join. An empty group counts 0, and a NULL key matches nothing.
/* ordered */ /* plan: GrowingBatches !Gather */ select i.id, (select max(s.price) from sale s where s.item_id = i.id) from item i order by i.id limit 6, 5
/* plan: !Gather */ select p.id, (select count(*) from sale s where s.qty = p.age) as n, (select sum(s.qty) + count(s.note) from sale s where s.qty = p.age and s.price > 2) from person p
/* plan: !Gather */ select i.id, (select sum(s.price) / count(s.price) from sale s where s.item_id = i.id and s.qty = i.shelf) from item i
select i.id, (select avg(s.price) from sale s where s.item_id = i.id and s.qty = i.shelf) from item i
/* plan: !Gather */ select i.id from item i where (select count(*) from sale s where s.item_id = i.id) = 0
/* ordered */ /* plan: !Gather */ select i.id, (select count(*) from sale s where s.note = i.title) as n from item i order by n desc, i.id limit 4
select s.id from sale s where s.price > (select avg(t.price) from sale t where t.qty = s.qty)
select i.shelf, count(*) from item i where i.cost < (select max(s.price) from sale s where s.item_id = i.id) group by i.shelf
/* plan: !Gather */ select i.id, (select max(p.seen) from person p where p.age = i.shelf), (select min(p.born) from person p where p.age = i.shelf) from item i
/* plan: !Gather */ select s.id, (select i.title from item i where i.id = s.item_id and i.cost > 1) from sale s
/* plan: !Gather */ select s.id from sale s where (select i.shelf from item i where i.id = s.item_id limit 1) is null
-- These stay subqueries: '4' and '04' both equal 4; a key that is not unique; no row at all; a range.
/* plan: Gather */ select i.id, (select count(*) from word w where w.text = i.id) from item i
/* error 1242 */ select i.id, (select s.qty from sale s where s.item_id = i.id) from item i
/* plan: Gather */ select i.id, (select count(*) from sale s where s.item_id = i.id having count(*) > 4) from item i
/* plan: Gather */ select i.id, (select count(*) from sale s where s.item_id = i.id limit 0) from item i
/* plan: Gather */ select i.id, (select count(*) from sale s where s.item_id < i.id) from item i
-- A join's keys go inside a grouped table, but not below its limit.
select i.id, t.n from item i left join (select item_id, count(*) as n from sale group by item_id) t on t.item_id = i.id where i.id in (2, 3, 14)
select i.id, t.n from item i left join (select item_id, count(*) as n from sale group by item_id order by 2 desc, 1 limit 3) t on t.item_id = i.id where i.id < 6
select i.id, t.k from item i left join (select qty as k from sale union select age from person) t on t.k = i.shelf where i.id < 9
-- The smaller side drives.
/* plan: !PulloutIn */ select id from sale where id = 9 and item_id in (select id from item where cost > 1)
/* plan: !PulloutIn */ select id from item where id in (2, 8) and id in (select item_id from sale)
/* plan: !PulloutIn */ select id from item where id in (2, 13) and id not in (select person_id from sale)
/* plan: PulloutIn */ select id from item where id in (2, 13) and id not in (select item_id from sale)
/* plan: PulloutIn */ select id from item where id < 9 and shelf not in (select person_id from sale)
select p.id from person p left join item i on i.id = p.age where p.id < 9 and i.id not in (select person_id from sale)
select count(*), sum(qty) from sale where person_id = 4 and item_id in (select id from item)
/* ordered */ select id from sale where item_id in (select id from item where cost > 1) order by id desc limit 2, 3
/* plan: PulloutIn */ select i.id from item i where exists (select 1 from sale s where s.item_id = i.id and s.id in (3, 4))
select p.id from person p where exists (select 1 from item i where i.title = p.name and i.id = 2)
-- A recursive CTE is read step by step: up and down, round cycles, through two tables, and by text in several spellings.
with recursive up as (select id, boss from person where id = 5 union select p.id, p.boss from person p join up on p.id = up.boss) select * from up
with recursive down (id, depth) as (select 1, 0 union all select p.id, d.depth + 1 from down d join person p on p.boss = d.id where d.depth < 3) select d.*, i.title from down d left join item i on i.id = d.id
with recursive w (id) as (select id from person where id = 2 union select p.id from w join sale s on s.person_id = w.id join person p on p.id = s.qty and p.age > 0) select count(*), sum(qty) from sale where person_id in (select id from w)
with recursive w (name, id) as (select name, id from person where id = 3 union all select p.name, p.id from w join person p on p.name = w.name and p.id > w.id) select id, count(*) from w group by id
with recursive w (id) as (select id from person where id = 99 union all select p.boss from w join person p on p.id = w.id) select * from w
with recursive w (id, n) as (select 1, 0 union all select coalesce(p.boss, 3), w.n + 1 from w left join person p on p.id = w.id where w.n < 6) select * from w
-- Deeper than the steps go.
with recursive w (n) as (select 1 union all select w.n + 1 from w join sale s on s.id = w.n union all select w.n + 1 from w where w.n between 61 and 70) select count(*), max(n) from w
-- An outer join that nothing uses is left out, unless it can add rows, or a later join names it.
/* plan: !Join */ select count(*) from sale s left join item i on i.id = s.item_id and i.cost > 1 left join person p on p.id = i.shelf
/* plan: Join */ select count(*) from item i left join sale s on s.item_id = i.id
/* plan: Join */ select count(*) from sale s left join item i on i.id = s.item_id left join person p on p.age = i.shelf
select s.id, (select count(*) from tag t where t.n = i.shelf) from sale s left join item i on i.id = s.item_id
-- The large side of a join is grouped first: with NULL keys, several partners, no partner, and no rows at all.
select i.shelf, count(*), count(s.qty), sum(s.price), avg(s.qty), max(s.price) from sale s join item i on i.id = s.item_id group by i.shelf
select count(*), sum(s.price * s.qty), count(*) / 7 from sale s join person p on p.age = s.qty
select count(*), min(s.qty) from sale s left join item i on i.id = s.item_id where i.id is null
select count(*), sum(s.qty), avg(s.price) from sale s join item i on i.id = s.item_id where i.shelf > 99
/* ordered */ select s.item_id, count(*) as n, concat(count(*), '!') from sale s left join tag t on t.n = s.item_id group by s.item_id having n > 2 order by n desc, 1
select i.shelf, count(i.cost), count(distinct s.qty) from sale s join item i on i.id = s.item_id group by i.shelf
select i.shelf, count(*) from item i left join sale s on s.item_id = i.id where s.id > 0 group by i.shelf
