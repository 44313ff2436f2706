/* plan: Scatter !UncorrelatedSubquery !Gather */ select id, (select count(*) from sale s where s.person_id = p.id) from person p
/* plan: Scatter !UncorrelatedSubquery !Gather */ select id from person where id in (select person_id from sale where qty > 3)
/* plan: PulloutIn */ select id from person where id in (select shelf from item)
/* plan: PulloutIn */ select id from person where id not in (select shelf from item)
select id from person where id not in (select shelf from item where shelf is not null)
select id, age in (select shelf from item where id > 100), age not in (select shelf from item where id > 100) from person
select id, age in (select shelf from item) from person
/* plan: PulloutIn */ select id from person where name in (select title from item)
select id from person where town in (select title from item)
/* plan: PulloutValue */ select id from person where id = (select max(shelf) from item)
/* plan: PulloutValue */ select id from sale where price > (select sum(price) / count(price) from sale)
select id from sale where price > (select avg(price) from sale)
select id, (select avg(qty) from sale) * 1000 from person
select id, coalesce((select max(price) from sale where qty > 100), 0) from person
select id, (select max(serial) from sale) - id from person
select id from person where name = (select max(title) from item)
/* plan: PulloutExists */ select id from person where not exists (select 1 from item where shelf > 100)
-- Two rows are an error only where the value is needed.
/* error 1242 */ select id from person where age = (select shelf from item)
select id, case when id > 0 then 1 else (select shelf from item) end from person
select id from oddity where day = (select min(day) from oddity)
select id from oddity where day in (select day from oddity where id in (1, 3))
/* plan: SemiJoin !Gather */ select id from person p where exists (select 1 from item i where i.shelf = p.age and i.id <> p.id)
/* plan: Anti !Gather */ select id from person p where not exists (select 1 from item i where i.shelf = p.age)
/* plan: SemiJoin !Gather */ select id from person p where age in (select shelf from item i where i.id > p.boss)
select id from person p where age not in (select shelf from item i where i.id > p.boss)
select id from person where (age, boss) in (select id, shelf from item)
select id from sale s where price > (select avg(price) from sale t where t.item_id = s.item_id)
select id from sale where price >= all (select cost * 2 from item where cost is not null)
select id from person where age = any (select shelf from item)
-- This aggregate belongs to the outer query.
select (select sum(p.age) from region where id = 1) from person p
select count(*) from sale having count(*) > (select count(*) from person)
select json_object('a', exists(select 1 from item), 'b', id in (select id from item)) from person
-- Text that stands in for a subquery must not force its collation on a comparison.
select (select upper(text) from word where id = 1) n, id, exact from word having replace(exact, 'x', 'a') = n
select id, (select day from side.legacy where id = 1) from person
select id from person where age in (with recursive c(n) as (select min(id) from item union all select n + 1 from c where n < 5) select n / 1 from c)

-- A constant that meets a YEAR column becomes a year, and a subquery's result does not.
select id from epoch where made = (select max(day) from epoch)
select id from epoch where made = (select max(other) from epoch)
select id, made < (select max(day) from epoch) from epoch
select id from epoch where made between (select min(day) from epoch) and (select max(day) from epoch)
select id from epoch where (made, id) = ((select max(other) from epoch), 2)

-- An aggregate in a subquery's WHERE or ON is the outer query's.
select count(*), age, (select shelf from item where id = count(*)) from person group by age
select age from person group by age having (select min(id) from item where id = count(*)) > 1
select age, (select max(i.id) from item i join tag t on t.item_id = i.id and i.id <= sum(1)) from person group by age

-- HAVING does not see a column of its own tables that is neither selected nor grouped, and so takes an outer one.
select id from person where exists (select 1 from item having id = 20)
select id, (select max(cost) from item having id > 3) from person
select id from person where age in (select shelf from item group by shelf having shelf < id)
select id from person where exists (select id as n from item having id = 20)
select id from person p where exists (select max(cost) from item p having p.id = 20)
-- A few outer rows drive an IN wherever it stands. Where NULL shows, it must stay NULL.
select id from sale where person_id = 1 and (qty = 1 or item_id in (select id from item where shelf > 1))
select id from sale where person_id = 1 and (qty = 1 or item_id not in (select id from item where shelf > 1))
select id from sale where person_id = 1 and not (qty = 1 or item_id in (select shelf from item))
select id, item_id in (select id from item where cost > 2), qty in (select shelf from item) from sale where person_id = 4
select id, id in (select id from item where cost > 2), id not in (select item_id from tag) as untagged from person where id = 4
select id, id in (select shelf from item) from person where id = 6
select p.id, s.id in (select item_id from tag) from person p left join sale s on s.person_id = p.id and s.qty > 100 where p.id = 1
select id from sale where person_id = 1 and item_id in (select i.id from item i join person p on p.id = i.shelf where p.age > 1)
select id from sale where person_id = 1 and item_id in (select id from item where shelf in (select id from person where age > 1))
select id, case when exists (select 1 from sale s where s.item_id = i.id and s.qty > 2) then 'sold' else 'unsold' end from item i
select id, not exists (select 1 from tag t where t.item_id = i.id and t.n = i.shelf limit 1) from item i order by 2, 1
select id from item i where shelf = 1 or exists (select 1 from sale s where s.item_id = i.id order by s.qty limit 1)
select id from item i where exists (select 1 from sale s where s.item_id = i.id limit 1)
select id from item i where exists (select 1 from sale s where s.item_id = i.id limit 1 offset 3)
select id from item i where exists (select 1 from sale s where s.item_id = i.id limit 0)
select id from item i where not exists (select 1 from sale s where s.item_id = i.id and s.person_id in (select shelf from item))
select id, exists (select 1 from sale s where s.note = p.name) from person p
select count(*) from item i where shelf = 2 or not exists (select 1 from sale s where s.item_id = i.id)
-- The latest row of each, in the ways that people ask for it.
select i.id, s.id from item i join sale s on s.id = (select max(t.id) from sale t where t.item_id = i.id)
select i.id, s.id from item i left join sale s on s.id = (select max(t.id) from sale t where t.item_id = i.id) where i.shelf = 1
select i.id, s.id from item i left join sale s on s.id = (select t.id from sale t where t.item_id = i.id order by t.placed desc, t.id limit 1) where i.id < 5
select count(*), count(s.id) from item i left join sale s on s.item_id = i.id and s.qty = (select count(*) from tag t where t.item_id = i.id)
select i.id, s.id from item i left join sale s on s.item_id = i.id and exists (select 1 from tag t where t.item_id = s.qty)
select id from sale where (item_id, id) in (select item_id, max(id) from sale where item_id in (1, 4) group by item_id)
select id from sale where (item_id, qty) in (select item_id, min(qty) + 1 from sale where person_id = 1 group by item_id)
select id from person p where p.id = (select max(p.boss) from item where id = 4)
select id from item i where (select s.item_id from sale s where s.item_id = i.id and s.qty > 1 limit 1) is not null
select id from item i where (select s.qty from sale s where s.item_id = i.id order by s.qty, s.id limit 1) is not null
/* error 1242 */ select id from item i where (select s.item_id from sale s where s.item_id = i.id limit 2) is not null
select x.id, x.last, s.id from (select i.id, (select t.note from sale t where t.item_id = i.id order by t.id desc limit 1) as last from item i order by i.id limit 3) x left join sale s on s.item_id = x.id
select x.id, p.name from (select i.id, i.shelf from item i where i.cost > all (select t.qty from sale t where t.item_id = i.id) order by i.id desc limit 2 offset 1) x join person p on p.id = x.shelf
-- A test of another keyspace's rows has a server's type, and so have the columns beside it.
select p.id, exists (select 1 from side.ledger l where l.person_id = p.id limit 1) v from person p where p.id = 4
select p.id, p.id not in (select l.id from side.ledger l) v from person p where p.id in (4, 20)
select p.id, coalesce((select max(l.id) from side.ledger l where l.person_id = p.id), 0) + 1 v from person p where p.id = 4
select max(t.age), min(t.id) from (select p.age, l.id from person p join side.ledger l on l.person_id = p.id limit 100) t
-- A list of times that has a NULL.
select a.id, a.wait in (select b.wait from sale b where b.id > 5) v from sale a where a.id < 12
-- Dates with zero parts stay apart, and a lookup rounds no key.
select a.id, (select count(*) from oddity b where b.day = a.day) n from oddity a
select a.id, (select count(*) from item b where b.shelf = a.price) n from sale a
