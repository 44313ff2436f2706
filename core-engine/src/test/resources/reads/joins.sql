/* plan: Scatter !Join */ select p.id, s.id from person p left join sale s on s.person_id = p.id and s.qty > 2
/* plan: Scatter !Join */ select p.id, r.name from person p left join region r on r.id = p.age
/* plan: HashLeftJoin !Gather */ select r.id, p.id from region r left join person p on p.age = r.id
/* plan: HashJoin IN !Gather */ select s.id, i.title, s.qty * i.cost from sale s join item i on i.id = s.item_id where s.person_id = 4
/* plan: HashJoin !Gather */ select a.id, b.id from person a join person b on a.name = b.name and a.id < b.id
/* plan: HashJoin !Gather */ select s.id, i.id from sale s join item i on i.cost = s.price
/* plan: !Gather */ select s.id, i.id from sale s join item i on i.cost = s.weight
select p.id, i.id from person p join item i on p.town = i.title
/* error 1267 */ select a.id, b.id from word a join person b on a.text = b.name
select s.id, w.id from sale s join word w on w.text = s.qty
-- NULL rows of an outer join are made after the right side's expressions are worked out.
select p.id, coalesce(i.shelf, 77), i.shelf is null, concat('x', i.title) from person p left join item i on i.id = p.age
select p.id, coalesce(i.shelf, 77) from person p left join item i on coalesce(i.shelf, 77) = p.age
select p.id, d.one from person p left join (select id, 1 as one from item) d on d.id = p.age
/* plan: !Gather */ select p.id from person p left join item i on i.id = p.boss where i.id is null
select p.id, i.id from person p left join item i on p.id <> 1 where p.id in (1, 2)
select p.id, i.id from item i right join person p on i.id = p.age and p.boss > 2
select p.id, s.id, i.id from person p left join (sale s join item i on i.id = s.item_id) on s.qty = p.age
select p.id, i.id, t.n from person p left join item i on i.id = p.age join tag t on t.item_id = i.id or t.n is null
-- A NULL key groups rows from every shard.
select s.person_id, count(*) from person p left join sale s on s.person_id = p.id group by s.person_id
select count(*) from person, item
/* plan: HashJoin !Gather */ select count(*) from sale s, item i where (i.id = s.item_id and i.shelf = 1 and s.qty > 2) or (i.id = s.item_id and i.shelf > 4 and s.qty < 2)
/* plan: !Gather */ select i.shelf, sum(s.qty * s.price), min(s.placed) from sale s join item i on i.id = s.item_id group by i.shelf having count(*) > 1
/* plan: EqualUnique !Gather */ select * from spending where id = 4
select count(distinct u) = count(*) from (select uuid() u from person p, item i) d
select p.id, json_array(p.age > 1, o.doc) from person p join oddity o on o.id = p.age
/* plan: Unsharded HashJoin !Gather */ select l.id, p.name, l.amount * p.age from side.ledger l join person p on p.id = l.person_id
/* error 1054 */ select l.memo, p.nope from side.ledger l join person p on p.id = l.person_id
-- The type of a JSON_TABLE column is asked for together with the table that it reads.
/* ordered */ /* plan: !Gather */ select j.x, o.id from oddity o, json_table(o.doc, '$' columns (x int path '$.a')) j order by j.x, o.id
select distinct j.x from oddity o, json_table(o.doc, '$' columns (x int path '$.a')) j
select o.id from oddity o, json_table(o.doc, '$' columns (x int path '$.a')) j where j.x in (select id from item)
-- IS NULL finds a zero date, but only in a NOT NULL column.
select z.id, p.id from person p left join side.legacy z on z.id = p.id where z.day is null
-- A JSON function embeds JSON and booleans by the form of its argument.
select json_array(d.j, d.b, p.id) from (select id, json_object('a', id) j, id > 2 b from item) d join person p on p.age = d.id
select json_array(d.j) from (select json_object('a', count(*)) j from item) d
/* refused */ select concat(default(n), p.id) from side.legacy z join person p on p.id = z.id
/* plan: EqualUnique IN !Scatter */ select p.id, i.id from person p join item i on i.id in (p.age, p.boss, 3) where p.id = 4
select p.id, i.id from person p left join item i on i.id in (p.age, p.boss)
select p.id, i.id from person p left join item i on i.title in (p.name, 'eva')
/* plan: !Gather */ select 1 from person p join item i on i.id = p.age order by rand() limit 5

-- IS NULL finds the zero date of a NOT NULL column in some clauses only.
select a.id, b.id from epoch a join epoch b on a.other = b.id where b.due is null or a.id = 77
select a.id, b.id from epoch a left join epoch b on a.other = b.id where isnull(b.due)
select a.id, b.id from epoch a left join epoch b on a.other = b.id and b.due is null
select a.id, b.due from epoch a join epoch b on a.other = b.id having due is null
select due, count(*) from epoch group by due having due is null
select * from (select a.id, b.due is null as missing from epoch a join epoch b on a.other = b.id) d where missing
/* plan: !Gather */ select count(*) from epoch where due is null
-- The left rows narrow the right side through OR and through ranges too.
select s.id, i.id from sale s join item i on i.id = s.item_id or i.id = s.qty where s.person_id = 1
select s.id, i.id from sale s left join item i on i.id = s.item_id or i.shelf = s.qty where s.person_id = 4
select s.id, i.id from sale s join item i on i.id = s.item_id or s.qty > 3 where s.person_id = 1
select p.id, i.id from person p join item i on i.id between p.id and p.id + 2 where p.id in (1, 4)
select p.id, i.id from person p left join item i on i.cost > p.age or i.id < p.boss
select p.id, i.id from person p left join item i on p.age between i.shelf and i.cost where p.id < 5
select p.id, i.id from person p join item i on i.added > p.born and i.added <= p.born + interval 30 year
select p.id, i.id from person p join item i on i.id not between p.id and p.age where p.id = 4
select e.id, f.id from epoch e left join epoch f on f.day >= e.due
select p.id from person p where not exists (select 1 from item i where i.shelf > p.boss)
