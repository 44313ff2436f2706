/* plan: Gather */ select id, rank() over (partition by item_id order by price desc) from sale
/* ordered */ select id, sum(qty) over w from sale window w as (order by id) order by id
with recursive chain (id, depth) as (select id, 0 from person where boss is null union all select p.id, depth + 1 from person p join chain on p.boss = chain.id where depth < 4) select depth, count(*) from chain group by depth
with totals as (select item_id, sum(qty) n from sale group by item_id) select a.item_id, b.item_id from totals a join totals b on a.n < b.n
-- Every type comes through a temporary table whole.
select *, row_number() over (order by id) from person
select *, row_number() over (order by id) from sale
select *, row_number() over (order by id) from item
select *, row_number() over (order by id) from oddity
select *, row_number() over (order by id) from word
select *, count(*) over () from tag
select r.*, count(*) over () from region r, item
select id, rating * 1e7, unix_timestamp(seen), tier + 0, count(*) over () from person
select id, json_object('d', doc), count(*) over () from oddity
select p.id, j.v from oddity p, json_table(p.doc, '$' columns (v int path '$.a')) j join item i on i.id = j.v
-- A filter on the optional side of an outer join stays above it.
select p.id, count(*) over () from person p left join item i on i.id = p.age and p.boss > 1 where i.shelf is null
-- Each shard would roll its own dice.
/* plan: Gather */ select p.id, r.u < 2 from person p, (select rand() u) r
select id, rand(1) from person
select p.id, z.choice + 0, rank() over (order by p.id) from side.legacy z join person p on p.id = z.id
-- MySQL cannot open a temporary table twice.
with recursive t as (select id from person where id = 3 union select p.id from person p join t on p.boss = t.id) select count(*), (select max(id) from t) from t
