-- {cust}, {item}, {ord}, {category}, {email} and {day} are drawn anew for each run, and {new} is an unused id.
-- An ORM's reads.
by key: select * from cust where id = {cust}
by lookup: select * from cust where email = {email}
by another key: select * from ord where id = {ord}
several keys: select * from item where id in ({item}, {item}, {item}, {item}, {item})
children: select * from ord where cust_id = {cust} order by created desc limit 10
children elsewhere: select * from ord where item_id = {item} order by id
is there one: select 1 from ord where item_id = {item} limit 1
exists: select exists (select 1 from ord o join item i on i.id = o.item_id where o.cust_id = {cust} and i.stock > 0)
count children: select count(*) from ord where cust_id = {cust}
with parent: select o.*, c.name from ord o join cust c on c.id = o.cust_id where o.id = {ord}
with far parent: select o.*, i.name from ord o join item i on i.id = o.item_id where o.cust_id = {cust}
eager load: select c.name, o.id, i.name, k.name from cust c left join ord o on o.cust_id = c.id left join item i on i.id = o.item_id left join category k on k.id = i.category_id where c.id = {cust}
many to many: select distinct c.id, c.name from cust c join ord o on o.cust_id = c.id join item i on i.id = o.item_id where i.id = {item}
with reference: select c.name, n.name from cust c join country n on n.id = c.country_id where c.id = {cust}
selective in: select * from ord where cust_id = {cust} and item_id in (select id from item where price > 5)
selective subquery: select * from item where id in (select item_id from ord where cust_id = {cust})
selective exists: select * from item i where exists (select 1 from ord o where o.item_id = i.id and o.cust_id = {cust})
selective not in: select id from item where category_id = {category} and id not in (select item_id from ord)
lock a row: select * from item where id = {item} for update
next page: select * from ord where id > {ord} order by id limit 20
-- Admin pages.
list page: select o.id, o.amount, i.name from ord o left join item i on i.id = o.item_id order by o.id desc limit 20
later page: select o.id, o.amount, i.name from ord o left join item i on i.id = o.item_id order by o.id desc limit 20 offset 200
any twenty: select count(*) from (select o.id from ord o join item i on i.id = o.item_id limit 20) t
page from a key: select o.id, i.name from ord o join item i on i.id = o.item_id where o.id < {ord} order by o.id desc limit 20
page of four tables: select o.id, c.name, i.name, k.name from ord o join cust c on c.id = o.cust_id join item i on i.id = o.item_id left join category k on k.id = i.category_id order by o.created desc limit 25
page with a filter: select o.id, i.name from ord o join item i on i.id = o.item_id where o.status = 'paid' and i.price > 50 order by o.id desc limit 20
page of a category: select o.id, i.name from ord o join item i on i.id = o.item_id where i.category_id = {category} order by o.id desc limit 20
page by two tables: select o.id, i.name from ord o left join item i on i.id = o.item_id order by o.created desc, i.name limit 20
page with a label: select o.id, concat(i.name, ' x ', o.qty) from ord o left join item i on i.id = o.item_id order by o.id desc limit 20
page with max: select i.id, (select max(o.amount) from ord o where o.item_id = i.id) from item i order by i.id limit 20
page with counts: select i.id, (select count(*) from ord o where o.item_id = i.id) as n from item i where i.id > {item} order by i.id limit 20
page with a name: select o.id, (select name from item i where i.id = o.item_id) from ord o order by o.id desc limit 20
page with the latest: select i.id, (select o.status from ord o where o.item_id = i.id order by o.created desc limit 1) from item i order by i.id limit 20
page of groups: select i.id, count(o.id), sum(o.amount) from item i left join ord o on o.item_id = i.id group by i.id order by i.id limit 20
page of lists: select i.id, group_concat(o.id order by o.id) from item i left join ord o on o.item_id = i.id group by i.id order by i.id limit 20
page with exists: select i.id from item i where exists (select 1 from ord o where o.item_id = i.id and o.qty > 3) order by i.id limit 20
page with in: select id from ord where item_id in (select id from item where price > 20) order by id desc limit 20
feed of two tables: select id, 'order' from ord union all select id, 'customer' from cust order by 1 desc, 2 limit 20
search by prefix: select id, name from cust where name like 'Customer 12%' order by name limit 20
search anywhere: select o.id from ord o join item i on i.id = o.item_id where i.name like '%m 1234' order by o.id desc limit 20
count for the pager: select count(*) from ord
count of a join: select count(*) from ord o join item i on i.id = o.item_id where i.category_id = {category}
count of an outer join: select count(*) from ord o left join item i on i.id = o.item_id
filter values: select distinct status from ord
breadcrumbs: with recursive up as (select id, parent_id, name from category where id = {category} union all select k.id, k.parent_id, k.name from category k join up on k.id = up.parent_id) select name from up
subtree: with recursive down as (select id from category where id = 40 union all select k.id from category k join down d on k.parent_id = d.id where d.id < 300) select count(*) from down
page with a flag: select i.id, exists (select 1 from ord o where o.item_id = i.id and o.status = 'new') from item i order by i.id desc limit 20
page of distinct parents: select distinct i.id, i.name from item i join ord o on o.item_id = i.id where o.qty > 1 order by i.id limit 20
page by keys first: select o.id, i.name from (select id from ord order by created desc limit 20 offset 100) p join ord o on o.id = p.id join item i on i.id = o.item_id order by o.created desc
page by name: select c.name, o.id, i.name from cust c join ord o on o.cust_id = c.id join item i on i.id = o.item_id order by c.name, o.id limit 20
either condition: select id from ord where cust_id = {cust} and (qty = 1 or item_id in (select id from item where stock > 10))
latest of each: select id from (select id, row_number() over (partition by item_id order by created desc) as n from ord where item_id in ({item}, {item})) t where n = 1
bought together: select b.item_id, count(*) from ord a join ord b on b.cust_id = a.cust_id where a.item_id = {item} group by b.item_id order by 2 desc, 1 limit 5
category with counts: select k.name, count(o.id) from category k join item i on i.category_id = k.id left join ord o on o.item_id = i.id where k.id = {category} group by k.name
-- Reports.
first groups: select item_id, count(*) from ord group by item_id order by item_id limit 20
by status: select status, count(*), sum(amount), avg(qty) from ord group by status
by day: select date(created), count(*), round(avg(amount), 2) from ord where created >= {day} and created < {day} + interval 7 day group by 1 order by 1
best sellers: select item_id, sum(amount) as total from ord group by item_id order by total desc, item_id limit 10
best sellers named: select i.name, t.total from (select item_id, sum(amount) as total from ord group by item_id order by total desc, item_id limit 10) t join item i on i.id = t.item_id
best customers: select c.id, sum(o.amount) as total from cust c join ord o on o.cust_id = c.id group by c.id order by total desc, c.id limit 10
by category: select i.category_id, count(*), sum(o.amount) from ord o join item i on i.id = o.item_id group by i.category_id
spread: select stddev(amount) from ord
extremes: select min(created), max(created) from ord
distinct count: select count(distinct item_id) from ord
above average: select count(*) from ord where amount > (select avg(amount) from ord)
one item's totals: select i.name, t.n from item i join (select item_id, count(*) as n from ord group by item_id) t on t.item_id = i.id where i.id = {item}
ranking: select id, rank() over (order by amount desc) from ord where item_id = {item}
rollup: select status, sum(amount) from ord where created >= {day} and created < {day} + interval 1 day group by status with rollup
-- Migrations.
orphans: select count(*) from ord o left join item i on i.id = o.item_id where i.id is null
duplicates: select name, count(*) from cust group by name having count(*) > 1
a chunk: select id, amount from ord where id > {ord} order by id limit 1000
backfill: update ord set qty = qty + 1 where created >= {day} and created < {day} + interval 1 hour
copy rows: insert into event (id, cust_id, kind) select id + {new}, cust_id, status from ord where cust_id = {cust}
-- Writes.
insert: insert into event values ({new}, {cust}, 'visit')
insert several: insert into event values ({new}, 1, 'a'), ({new}, 2, 'b'), ({new}, 3, 'c'), ({new}, 4, 'd')
insert with a key across shards: insert into ord values ({new}, {cust}, {item}, 1, 9.99, 'new', '2019-01-01' + interval {new} div 100000000 second)
insert with a lookup: insert into cust values ({new}, 1, 'New', concat({new}, '@new.example'), 0)
upsert: insert into item values ({item}, 1, 'Item', 1, 1) on duplicate key update stock = stock + 1
update by key: update cust set visits = visits + 1 where id = {cust}
update by lookup: update cust set visits = visits + 1 where email = {email}
update by another key: update ord set qty = qty + 1 where id = {ord}
update by a join: update item i join ord o on o.item_id = i.id set i.stock = i.stock + 1 where o.id = {ord}
delete children: delete from event where cust_id = {cust}
delete the oldest: delete from ord order by created, id limit 1
