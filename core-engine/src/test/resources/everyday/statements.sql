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
-- Subqueries, unusual joins, reports and writes of more kinds.
exists under or: select id from ord o where cust_id = {cust} and (qty = 1 or exists (select 1 from item i where i.id = o.item_id and i.stock > 10))
not in under or: select id from ord where cust_id = {cust} and (qty = 1 or item_id not in (select id from item where stock > 10))
in as a flag: select id, item_id in (select id from item where price > 50) from ord where cust_id = {cust}
case with exists: select i.id, case when exists (select 1 from ord o where o.item_id = i.id) then 'sold' else 'unsold' end from item i where i.category_id = {category}
two subqueries: select id from item where id in (select item_id from ord where cust_id = {cust}) or category_id in (select id from category where parent_id = {category})
nested in: select id from ord where item_id in (select id from item where category_id in (select id from category where parent_id = {category})) order by id limit 20
nested exists: select c.id from cust c where c.id = {cust} and exists (select 1 from ord o where o.cust_id = c.id and exists (select 1 from item i where i.id = o.item_id and i.price > 10))
nested in, outer selective: select id from ord where cust_id = {cust} and item_id in (select id from item where category_id in (select id from category where name like 'Cat%'))
in over a join: select id from ord where cust_id = {cust} and item_id in (select i.id from item i join category k on k.id = i.category_id where k.parent_id is not null)
in over groups: select id, name from item where category_id = {category} and id in (select item_id from ord group by item_id having count(*) > 5)
tuple in: select id from ord where cust_id = {cust} and (item_id, qty) in (select id, stock from item)
not exists page: select i.id from item i where not exists (select 1 from ord o where o.item_id = i.id and o.status = 'returned') order by i.id limit 20
count in where: select i.id from item i where i.category_id = {category} and (select count(*) from ord o where o.item_id = i.id) > 5
above own average: select o.id from ord o where o.cust_id = {cust} and o.amount > (select avg(p.amount) from ord p where p.item_id = o.item_id)
greater than all: select o.id from ord o where o.cust_id = {cust} and o.amount >= all (select p.amount from ord p where p.item_id = o.item_id)
latest by max: select o.* from ord o where o.item_id = {item} and o.id = (select max(p.id) from ord p where p.item_id = o.item_id)
latest by anti join: select o.id from ord o left join ord p on p.item_id = o.item_id and p.id > o.id where o.cust_id = {cust} and p.id is null
ordered by a count: select i.id from item i where i.category_id = {category} order by (select count(*) from ord o where o.item_id = i.id) desc, i.id limit 5
subquery with a join: select i.id, (select count(distinct c.country_id) from ord o join cust c on c.id = o.cust_id where o.item_id = i.id) from item i order by i.id limit 20
subquery over far join: select c.id, (select sum(i.price * o.qty) from ord o join item i on i.id = o.item_id where o.cust_id = c.id) from cust c order by c.id limit 20
subquery with a range: select o.id, (select count(*) from ord p where p.item_id = o.item_id and p.id < o.id) from ord o order by o.id desc limit 20
subquery with concat: select i.id, (select group_concat(o.id order by o.id) from ord o where o.item_id = i.id) from item i where i.id > {item} order by i.id limit 20
json list: select i.id, (select json_arrayagg(o.qty * 0) from ord o where o.item_id = i.id) from item i where i.id = {item}
json page: select json_object('id', o.id, 'item', i.name) from ord o join item i on i.id = o.item_id order by o.id desc limit 20
page with a case: select o.id, case when i.price > 50 then upper(i.name) else coalesce(i.name, '') end, date_format(o.created, '%Y') from ord o left join item i on i.id = o.item_id order by o.id desc limit 20
page with a window: select o.id, i.name, row_number() over (order by o.id) from ord o join item i on i.id = o.item_id where o.cust_id = {cust}
page by a cte: with recent as (select id, item_id from ord order by id desc limit 20) select r.id, i.name from recent r join item i on i.id = r.item_id order by r.id
cte of totals: with t as (select item_id, sum(amount) as total from ord where item_id between {item} and 0 + 20 group by item_id) select count(*) from t join item i on i.id = t.item_id
cte used twice: with mine as (select item_id, amount from ord where cust_id = {cust}) select i.name from item i join mine m on m.item_id = i.id where m.amount >= (select avg(amount) from mine)
wrapped page: select * from (select o.id, i.name from ord o join item i on i.id = o.item_id) t order by id desc limit 20
wrapped count: select count(*) from (select distinct o.id from ord o join item i on i.id = o.item_id where i.category_id = {category}) t
right join page: select o.id, i.name from item i right join ord o on i.id = o.item_id order by o.id desc limit 20
comma join page: select o.id, i.name, k.name from category k, item i, ord o where i.id = o.item_id and k.id = i.category_id order by o.id desc limit 20
page ordered far: select o.id, i.id from ord o join item i on i.id = o.item_id order by i.id desc, o.id limit 20
page with or: select o.id from ord o join item i on i.id = o.item_id where o.qty = 1 or i.price > 50 order by o.id desc limit 20
page of missing: select o.id from ord o left join item i on i.id = o.item_id and i.price > 50 where i.id is null order by o.id desc limit 20
keyset tuple: select o.id, i.name from ord o join item i on i.id = o.item_id where o.created < {day} or (o.created = '2020-01-02' and o.id < 5) order by o.created desc, o.id desc limit 20
deep offset: select id, amount from ord order by id limit 20 offset 5000
distinct keys: select distinct item_id from ord order by item_id limit 20
distinct unordered: select count(*) from (select distinct item_id from ord limit 20) t
groups with having: select item_id, count(*) from ord group by item_id having count(*) > 8 order by item_id limit 20
groups from a key: select item_id, avg(amount), max(created) from ord where item_id > {item} group by item_id order by item_id limit 20
groups descending: select item_id, count(distinct cust_id), group_concat(status order by id) from ord group by item_id order by item_id desc limit 20
groups named: select i.name, t.n from (select item_id, count(*) n from ord group by item_id order by item_id limit 20) t join item i on i.id = t.item_id
page with grouped totals: select i.id, t.n from item i left join (select item_id, count(*) n from ord group by item_id) t on t.item_id = i.id order by i.id limit 20
max of a join: select max(o.id) from ord o join item i on i.id = o.item_id where i.id = {item}
totals of a customer: select k.name, sum(o.qty * i.price) from ord o join item i on i.id = o.item_id join category k on k.id = i.category_id where o.cust_id = {cust} group by k.name order by 1
union of keys: select item_id from ord where cust_id = {cust} union select id from item where category_id = {category}
union page: (select id, created from ord order by created desc limit 10) union all (select o.id, o.created from ord o join item i on i.id = o.item_id order by o.id limit 10) order by 2 desc, 1 limit 10
wrapped union: select * from (select id, 'o' as kind from ord union all select id, 'i' from item) t where id = {item}
except: select item_id from ord where cust_id = {cust} except select id from item where category_id = {category}
self join: select k.name, p.name, g.name from category k left join category p on p.id = k.parent_id left join category g on g.id = p.parent_id where k.id = {category}
children counts: select k.id, count(c.id) from category k left join category c on c.parent_id = k.id where k.parent_id = {category} group by k.id
join on an expression: select o.id, i.id from ord o join item i on i.id = o.item_id + 1 where o.cust_id = {cust}
join on either: select o.id, i.id from ord o join item i on i.id = o.item_id or i.id = o.qty where o.cust_id = {cust}
join on a range: select a.id, count(*) from item a join ord o on o.id between a.id and a.id + 5 where a.id = {item} group by a.id
join by using: select count(*) from ord join item using (id) where id between 100 and 200
join on text: select c.id, d.id from cust c join cust d on d.name = c.name where c.id = {cust}
lookup list: select id from cust where email in ({email}, {email}, {email})
lookup or key: select id from cust where email = {email} or id = {cust}
lookup then join: select o.id, i.name from cust c join ord o on o.cust_id = c.id join item i on i.id = o.item_id where c.email = {email} order by o.id desc limit 5
neighbours: select (select max(id) from ord where id < {ord}), (select min(id) from ord where id > {ord})
dashboard: select (select count(*) from category), (select max(id) from ord), (select count(*) from ord where cust_id = {cust})
found rows: select sql_calc_found_rows id from ord where item_id = {item} order by id limit 5
found rows of all: select sql_calc_found_rows id from ord order by id desc limit 20
running total: select id, sum(amount) over (order by id) from ord where cust_id = {cust}
top of each: select id from (select o.id, row_number() over (partition by o.item_id order by o.amount desc, o.id) n from ord o join item i on i.id = o.item_id where i.category_id = {category}) t where n <= 2
monthly: select date_format(created, '%Y-%m'), count(distinct cust_id), sum(if(status = 'paid', amount, 0)) from ord group by 1
histogram: select floor(amount / 50), count(*) from ord group by 1
variance by group: select status, round(variance(qty), 2), round(std(amount), 1) from ord group by status
counts of counts: select n, count(*) from (select item_id, count(*) n from ord group by item_id) t group by n
revenue by country: select n.name, sum(o.qty * i.price) from ord o join item i on i.id = o.item_id join cust c on c.id = o.cust_id join country n on n.id = c.country_id group by n.name
whole rollup: select status, qty, count(*), sum(amount) from ord group by status, qty with rollup
share of all: select status, round(sum(amount) / sum(sum(amount)) over (), 3) from ord group by status
list by status: select status, group_concat(distinct qty order by qty) from ord group by status
ranked totals: select item_id, rank() over (order by sum(amount) desc) r from ord group by item_id order by r, item_id limit 10
page with a total: select id, count(*) over () from ord order by id desc limit 20
never sold: select count(*) from item i where not exists (select 1 from ord o where o.item_id = i.id)
count by in: select count(*) from ord where item_id in (select id from item where price > 50)
is there any: select exists (select 1 from ord o join item i on i.id = o.item_id where i.price > 90)
queue: select id from ord where status = 'new' order by id limit 5 for update skip locked
update by subquery: update item set stock = stock + 1 where id in (select item_id from ord where cust_id = {cust})
update by wide subquery: update ord set qty = qty + 1 where cust_id = {cust} and item_id in (select id from item where price > 5)
update a counter: update item i set stock = (select count(*) from ord o where o.item_id = i.id) where i.category_id = {category}
update from totals: update item i join (select item_id, sum(qty) q from ord where cust_id = {cust} group by item_id) t on t.item_id = i.id set i.stock = i.stock + t.q
update by case: update item set stock = case id when 1 then 5 when 2 then 6 else 7 end where id in (1, 2, {item})
update a batch: update ord set qty = qty + 1 where id > {ord} order by id limit 100
update a lookup: update cust set email = concat({new}, '@moved.example') where id = {cust}
delete by join: delete e from event e join ord o on o.cust_id = e.cust_id where o.id = {ord}
delete orphans: delete from event where cust_id = {cust} and not exists (select 1 from cust c where c.id = event.cust_id)
insert if missing: insert into event (id, cust_id, kind) select {new}, 1, 'x' from dual where not exists (select 1 from event where cust_id = {cust} and kind = 'x')
insert ignore: insert ignore into cust values ({new}, 1, 'Again', {email}, 0)
replace: replace into item values ({item}, 1, 'Item', 1, 1)
-- As Django, Rails, Laravel, Hibernate, Entity Framework, Prisma, Sequelize and WordPress write them.
django exists: select i.id, i.name from item i where exists (select 1 as a from ord u0 where u0.item_id = i.id and u0.status = 'paid' limit 1) order by i.id desc limit 21
django count wrap: select count(*) from (select i.id as col1, count(o.id) as n from item i left outer join ord o on i.id = o.item_id where i.category_id = {category} group by 1) subquery
django annotate order: select i.id, i.name, count(o.id) as n from item i left outer join ord o on i.id = o.item_id where i.category_id = {category} group by i.id order by 3 desc, 1 limit 10
django exclude: select c.id from cust c where not (exists (select 1 as a from ord u1 inner join item u2 on u1.item_id = u2.id where u2.price > 95 and u1.cust_id = c.id limit 1)) order by c.id limit 20
django subquery first: select c.id, (select u0.created from ord u0 inner join item u1 on u0.item_id = u1.id where u0.cust_id = c.id order by u0.created desc limit 1) as last from cust c order by c.id desc limit 20
django prefetch: select o.item_id as _prefetch, c.id, c.name from cust c inner join ord o on c.id = o.cust_id where o.item_id in ({item}, {item}, {item})
django sliced prefetch: select * from (select o.id as col1, row_number() over (partition by o.item_id order by o.id desc) as qual0 from ord o where o.item_id in ({item}, {item})) qualify where qual0 <= 3
rails distinct ids: select distinct o.created as alias_0, o.id from ord o left outer join item i on i.id = o.item_id order by o.created desc limit 25
rails count distinct: select count(distinct i.id) from item i left outer join ord o on o.item_id = i.id where i.category_id = {category}
rails one: select 1 as one from ord inner join item on item.id = ord.item_id where item.category_id = {category} limit 1
rails missing: select item.* from item left outer join ord on ord.item_id = item.id where ord.id is null order by item.id limit 10
laravel has count: select * from item where (select count(*) from ord where item.id = ord.item_id) >= 3 order by id limit 15
laravel with counts: select item.*, (select count(*) from ord where item.id = ord.item_id) as c, (select sum(amount) from ord where item.id = ord.item_id) as s, exists (select * from ord where item.id = ord.item_id and qty > 4) as e from item order by id desc limit 15
laravel or has: select id from cust where id in ({cust}, {cust}) and (visits > 5 or exists (select * from ord where cust.id = ord.cust_id and exists (select * from item where ord.item_id = item.id and price > 50)))
laravel latest of many: select ord.* from ord inner join (select max(ord.id) as id_aggregate, ord.item_id from ord where ord.item_id in ({item}, {item}) group by ord.item_id) as latest on latest.id_aggregate = ord.id and latest.item_id = ord.item_id
hibernate subselect fetch: select o.item_id, o.id from ord o where o.item_id in (select i.id from item i where i.category_id = {category})
hibernate cross join: select o.id from ord o cross join item i cross join category k where o.item_id = i.id and i.category_id = k.id and k.parent_id = {category} order by o.id limit 10
hibernate nested join: select c.id, o.id, i.name from cust c left join (ord o join item i on i.id = o.item_id) on o.cust_id = c.id where c.id = {cust}
hibernate size: select k.id from category k where k.parent_id = {category} and (select count(1) from item i where k.id = i.category_id) > 0
ef paged include: select t.id, t.name, o.id from (select i.id, i.name from item i order by i.id limit 10 offset 30) as t left join ord o on t.id = o.item_id order by t.id, o.id
ef nested include: select c.id, t.oid, t.name from cust c left join (select o.id as oid, o.cust_id, i.name from ord o inner join item i on o.item_id = i.id) as t on c.id = t.cust_id where c.id = {cust}
ef first of group: select i.id, t0.id from item i left join (select t.id, t.item_id from (select o.id, o.item_id, row_number() over (partition by o.item_id order by o.id) as rn from ord o) as t where t.rn <= 1) as t0 on i.id = t0.item_id where i.id = {item}
prisma relation filter: select id from cust where (cust.id) in (select t0.id from cust as t0 inner join ord as j0 on (j0.cust_id) = (t0.id) where (j0.item_id = {item} and t0.id is not null))
prisma cursor: select id from ord where ord.created >= (select created from ord where (id) = ({ord})) order by created, id limit 20
prisma count: select i.id, coalesce(aggr.n, 0) from item i left join (select item_id, count(*) as n from ord where 1 = 1 group by item_id) as aggr on (i.id = aggr.item_id) where i.id = {item}
sequelize wrapped: select x.id, o.id from (select i.id from item i where (select item_id from ord o where o.status = 'paid' and o.item_id = i.id limit 1) is not null order by i.id limit 10) as x inner join ord o on x.id = o.item_id
wordpress meta: select i.id from item i inner join ord o on (i.id = o.item_id) where 1 = 1 and o.cust_id in ({cust}) group by i.id order by i.name desc, i.id limit 0, 10
wordpress next: select i.id from item i inner join category k on k.id = i.category_id where i.id < {item} and i.id not in (select item_id from ord where cust_id = 5) order by i.id desc limit 1
relative date: select i.name, o.id from ord o join item i on i.id = o.item_id where o.created between {day} and '2020-01-01' + interval 1 hour
field order: select o.id, i.name from ord o join item i on i.id = o.item_id where o.id in (5, 7, {ord}) order by field(o.id, 7, 5)
in a union: select id from item where id in (select item_id from ord where cust_id = {cust} union select item_id from ord where id = {ord})
join to a union: select i.id, t.k from item i join (select item_id, 'a' k from ord union all select id, 'b' from item) t on t.item_id = i.id where i.id = {item}
scalar to a key: select * from item where id = (select item_id from ord order by id desc limit 1)
scalar chain: select name from category where id = (select category_id from item where id = (select item_id from ord where id = {ord}))
having by subquery: select item_id, sum(qty) from ord where cust_id = {cust} group by item_id having sum(qty) > (select stock from item where id = item_id)
grouped with a name: select o.item_id, (select name from item i where i.id = o.item_id), count(*) from ord o where o.cust_id = {cust} group by o.item_id
sum of a subquery: select sum((select price from item i where i.id = o.item_id) * qty) from ord o where cust_id = {cust}
subquery in on: select i.id, o.amount from item i join ord o on o.id = (select max(id) from ord p where p.item_id = i.id) where i.category_id = {category}
tuple of the latest: select id from ord where (item_id, created) in (select item_id, max(created) from ord where item_id in ({item}, {item}) group by item_id)
min with a join: select min(o.id), max(o.id) from ord o join item i on i.id = o.item_id where i.category_id = {category}
lag of a page: select id, amount - lag(amount) over (order by id) from (select id, amount from ord order by id desc limit 30) t
in a wrapped limit: select name from item where id in (select item_id from (select item_id from ord order by id desc limit 10) t)
page over a view of groups: select * from (select item_id, count(*) n from ord group by item_id) t where item_id = {item}
delete a wrapped batch: delete from event where id in (select id from (select id from event where cust_id = {cust} order by id limit 10) t)
update with exists: update ord o set qty = qty + 1 where cust_id = {cust} and exists (select 1 from item i where i.id = o.item_id and i.stock > 0)
update with not in: update item set stock = stock + 1 where category_id = {category} and id not in (select item_id from ord)
copy a price: update ord o set amount = (select price from item i where i.id = o.item_id) + qty where cust_id = {cust}
insert from a join: insert into event select o.id + {new}, o.cust_id, left(i.name, 20) from ord o join item i on i.id = o.item_id where o.item_id = {item}
insert with a subquery: insert into event values ({new}, (select cust_id from ord where id = {ord}), 'x')
upsert a lookup: insert into cust values ({cust}, 1, 'Again', concat({new}, '@x.example'), 0) on duplicate key update visits = visits + 1
