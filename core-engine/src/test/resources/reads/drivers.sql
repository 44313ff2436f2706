-- A correlated subquery that never has two rows is a join. An empty group counts 0, and a NULL key matches nothing.
/* ordered */ /* plan: GrowingBatches !Gather */ select i.id, (select max(s.price) from sale s where s.item_id = i.id) from item i order by i.id limit 6, 5
/* plan: !Gather */ select p.id, (select count(*) from sale s where s.qty = p.age) as n, (select sum(s.qty) + count(s.note) from sale s where s.qty = p.age and s.price > 2) from person p
/* plan: !Gather */ select i.id, (select avg(s.price) from sale s where s.item_id = i.id and s.qty = i.shelf) from item i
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
