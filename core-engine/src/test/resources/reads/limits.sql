-- A limit below joins: the table that leads the order comes in batches.
/* ordered */ /* plan: GrowingBatches !Gather */ select s.id, i.title from sale s left join item i on i.id = s.item_id order by s.id desc limit 5
/* ordered */ /* plan: GrowingBatches */ select s.id, i.title from sale s left join item i on i.id = s.item_id order by s.id limit 57, 5
/* ordered */ select s.id, i.title from sale s left join item i on i.id = s.item_id order by s.id limit 60
/* ordered */ select s.id, i.title from sale s left join item i on i.id = s.item_id order by s.id limit 60, 1
/* ordered */ select s.id, i.title from sale s left join item i on i.id = s.item_id order by s.id limit 0
/* ordered */ select s.id, i.title from sale s left join item i on i.id = s.item_id order by s.id limit 3, 9223372036854775800
/* ordered */ /* plan: GrowingBatches */ select s.id, i.title from sale s left join item i on i.id = s.item_id order by s.id limit 3 for update
-- Few rows pass, or none, so the first batch falls short.
/* ordered */ /* plan: GrowingBatches */ select s.id from sale s left join item i on i.id = s.item_id where i.id is null and s.qty is not null order by s.id limit 2, 4
/* ordered */ select s.id, i.id from sale s join item i on i.id = s.item_id where i.title = 'eva' order by s.id desc limit 3
/* ordered */ select s.id, i.id from sale s join item i on i.id = s.item_id where i.title = 'nobody' order by s.id limit 1
/* ordered */ /* plan: GrowingBatches */ select s.id from sale s left join item i on i.id = s.item_id where s.qty + coalesce(i.shelf, 0) > 1000 order by s.id limit 1
-- Ties at a batch's edge, when a later key is the other table's: NULLs, spellings, and types that sort otherwise than they print.
/* ordered */ /* plan: GrowingBatches */ select s.qty, i.cost, s.id from sale s left join item i on i.id = s.item_id order by s.qty, i.cost desc, s.id limit 2
/* ordered */ /* plan: GrowingBatches */ select s.id, i.id from sale s left join item i on i.id = s.item_id order by s.note desc, i.id, s.id limit 9, 3
/* ordered */ /* plan: GrowingBatches */ select p.id, i.id from person p left join item i on i.shelf = p.age order by p.tier desc, i.id, p.id limit 3
/* ordered */ /* plan: GrowingBatches */ select p.id, i.id from person p left join item i on i.shelf = p.age order by p.seen desc, p.rating, i.id desc, p.id limit 4
/* ordered */ /* plan: GrowingBatches */ select p.id, i.id from person p left join item i on i.shelf = p.age order by p.age * -1 desc, p.town, i.id, p.id limit 5, 2
-- Any rows will do, but each only once.
select count(*), count(distinct id) from (select s.id from sale s join item i on i.id = s.item_id limit 25) t
select count(*), count(distinct id) from (select s.id from sale s left join item i on i.id = s.item_id where i.id is null order by s.qty limit 9) t
-- One shard, an empty shard, another keyspace.
/* ordered */ select s.id, i.title from sale s left join item i on i.id = s.item_id where s.person_id = 4 order by s.id limit 2
/* ordered */ select s.id, i.title from sale s left join item i on i.id = s.item_id where s.id = 7 or s.id > 99 order by s.id limit 1
/* ordered */ /* plan: GrowingBatches */ select l.id, p.name from side.ledger l left join person p on p.id = l.person_id order by l.id desc limit 3
-- The optional side cannot lead, nor a quotient, nor text that a server sorts by its start.
/* ordered */ /* plan: !GrowingBatches */ select s.id, i.id from sale s left join item i on i.id = s.item_id order by i.id, s.id limit 5
/* ordered */ /* plan: !GrowingBatches */ select s.id, i.id from sale s left join item i on i.id = s.item_id order by s.price / 7, i.id, s.id limit 5
/* ordered */ /* plan: !GrowingBatches */ select o.id, i.id from oddity o left join item i on i.id = o.id order by o.body, i.id limit 2
/* plan: !GrowingBatches */ select count(i.id) from sale s left join item i on i.id = s.item_id limit 1
-- DISTINCT, EXISTS and groups over a join.
/* ordered */ /* plan: GrowingBatches */ select distinct s.qty from sale s left join item i on i.shelf = s.item_id order by s.qty desc limit 4
/* ordered */ /* plan: GrowingBatches */ select i.id from item i where not exists (select 1 from sale s where s.item_id = i.id) order by i.id limit 2
/* ordered */ /* plan: GrowingBatches */ select i.shelf, count(s.id), sum(s.price) from item i left join sale s on s.item_id = i.id group by i.shelf order by i.shelf limit 1, 3
/* ordered */ /* plan: GrowingBatches */ select i.id, count(s.id) from item i left join sale s on s.item_id = i.id group by i.id having count(s.id) > 4 order by i.added desc, i.id limit 2
/* ordered */ /* plan: !GrowingBatches */ select i.id, count(s.id) from item i left join sale s on s.item_id = i.id group by i.id order by 2 desc, 1 limit 3
-- A limit below groups.
/* ordered */ select qty, count(*), avg(price), min(note) = 'ant' from sale group by qty order by qty limit 3
/* ordered */ select qty, item_id, count(*) from sale group by item_id, qty order by qty desc, item_id limit 4, 5
/* ordered */ /* any spelling */ select note, sum(qty) from sale group by note order by note limit 1, 3
/* ordered */ select tier, count(*) from person group by tier order by tier desc limit 2
/* ordered */ select qty, count(*) from sale group by qty having count(*) > 5 order by qty limit 2
/* ordered */ select qty, count(distinct item_id) from sale group by qty order by qty limit 2
/* ordered */ /* plan: GrowingBatches */ select id, count(distinct qty) from sale group by id having sum(qty) > 9 order by id limit 2
/* ordered */ /* plan: GrowingBatches */ select id, qty, count(*) from sale group by id, qty order by id desc, 3 limit 3
/* ordered */ select qty, item_id, count(*) from sale group by qty, item_id order by qty, 3 desc, item_id limit 3
-- Only the rows within the limit go to a server.
/* ordered */ /* plan: Gather */ select qty, round(sum(price), 1), concat(qty, ':', count(*)) from sale group by qty order by count(*) desc, qty limit 1, 4
/* ordered */ /* plan: Gather */ select s.id, concat(s.note, i.title) from sale s join item i on i.id = s.item_id order by s.qty + i.shelf desc, s.id limit 6
-- A limit inside unions and derived tables.
/* ordered */ select id, qty from sale union all select id, shelf from item order by 2 desc, 1 limit 3, 5
/* ordered */ select qty from sale union select shelf from item order by 1 limit 4
/* ordered */ select count(*) from sale group by qty union select shelf from item order by 1 desc limit 4
/* ordered */ select t.id, t.n from (select id, qty as n from sale union all select id, age from person) t order by t.n, t.id limit 2, 4
/* ordered */ select t.qty, t.n from (select qty, count(*) as n from sale group by qty) t order by t.qty desc limit 3
/* ordered */ select t.qty, t.n from (select qty, count(*) as n from sale group by qty) t where t.n > 4 order by t.qty limit 3
-- The branch sorts its ENUM by position, and the union by text.
/* ordered */ select tier from person union all select 'Zed' order by 1 desc limit 12
-- A limit below a Gather.
/* ordered */ /* plan: Gather !GrowingBatches */ select i.id, (select s.qty from sale s where s.item_id = i.id order by s.placed desc, s.id limit 1) from item i order by i.cost desc, i.id limit 2, 4
/* ordered */ /* plan: Gather GrowingBatches */ select i.id, group_concat(s.id order by s.id) from item i left join sale s on s.item_id = i.id group by i.id order by i.id desc limit 7
/* ordered */ /* plan: Gather GrowingBatches */ select i.shelf, group_concat(s.id order by s.id) from item i join sale s on s.item_id = i.id where s.qty > 2 group by i.shelf order by i.shelf limit 1, 2
/* ordered */ /* plan: Gather GrowingBatches */ select s.id from sale s where s.qty > all (select i.shelf from item i where i.id > s.item_id) order by s.note, s.id limit 5
/* ordered */ /* plan: Gather GrowingBatches */ select qty, group_concat(id order by id) from sale group by qty order by qty desc limit 2
select t.id, group_concat(s.id order by s.id) from (select id from item where shelf > 0 order by added desc, id limit 1, 4) t left join sale s on s.item_id = t.id group by t.id
/* ordered */ /* plan: Gather !GrowingBatches */ select id, rank() over (order by qty) from sale order by id limit 3
