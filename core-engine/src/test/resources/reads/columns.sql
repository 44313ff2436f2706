-- What the column store must compute by itself, and what it must leave to a server.
/* plan: ColumnStore !Gather */ select sum(price * qty), avg(price), avg(qty), count(price), min(placed), max(price - 0.005) from sale
/* plan: ColumnStore !Gather */ select id, price / qty, qty / 3, -qty / 7, qty div 2, qty % 4, price % 0.4, round(price, 1), round(qty / 3, 2), abs(price) from sale where qty <> 0
/* plan: ColumnStore !Gather */ select id from sale s where qty < (select 0.5 * avg(qty) from sale o where o.person_id = s.person_id)
/* plan: ColumnStore !Gather */ /* any spelling */ select name, count(*), count(distinct town) from person group by name
/* plan: ColumnStore Sort !Gather */ /* ordered */ select id, text, exact from word order by exact desc, id limit 6
/* plan: ColumnStore !Gather */ select a.id, b.id from word a join word b on a.text = b.text and a.exact <> b.exact
/* plan: ColumnStore !Gather */ select id, name like 'e_a%', name not like '%É%', town like 'B%', town = 'BEE', substring(name, 2, 2) in ('va', 'ée') from person
/* plan: ColumnStore !Gather */ /* ordered */ select id, born, year(born) + 0, extract(month from born) from person order by born desc, id
/* plan: ColumnStore !Gather */ select id, placed, date(placed), hour(placed) from sale where placed >= '2020-01-04' and placed < date '2020-01-31' + interval 1 month
/* plan: ColumnStore !Gather */ select tier, count(*) from person where tier <> 'LOW' group by tier order by null
/* plan: ColumnStore !Gather */ select id, serial, serial > 9223372036854775807 from sale
/* plan: ColumnStore !Gather */ select sum(serial), sum(huge) from sale, oddity
/* plan: ColumnStore !Gather */ select id, day from oddity where day < '2020-01-01'
/* plan: ColumnStore !Gather */ select p.id, p.name, sum(s.qty) from person p left join sale s on s.person_id = p.id group by p.id having count(s.id) <> 3
/* plan: ColumnStore !Gather */ select age from person union select price from sale union all select null
/* plan: ColumnStore !Gather */ select id, case when age > 3 then name when age > 1 then 'few' end, coalesce(age, 0.5), nullif(age, 3) from person
/* plan: ColumnStore !Gather */ select id from person where age not in (select qty from sale where qty > 8) and exists (select * from side.ledger l where l.person_id = person.id)
-- These fail in the column store as they run, and a server takes over.
/* error 1690 */ select id, huge + 1 from oddity
/* error 1690 */ select id, serial - 8 from sale
select id, huge * 2.0 from oddity
select id, price / qty from sale
select id, year(day), month(day) from oddity
select count(*) from sale where 0.333333 < (select avg(id = 1) from item where id < 4)
/* error 1242 */ select (select id from item) from person
-- A quotient with no digit to spare is cut, not rounded.
/* plan: ColumnStore Gather */ select id, (tiny + 1) / 3 from oddity
/* plan: ColumnStore Gather */ select id, rating, seen, tier + 0 from person
/* plan: ColumnStore Gather */ select * from oddity
/* plan: ColumnStore Gather */ select id, wide, wait, weight, flags, made, code from word join sale using (id) join item using (id) join region using (id), tag
-- Edges: invalid dates, a zero with a sign, NULL logic, empty groups, names and overflow.
select id, date(day), day(day), quarter(day), extract(day from day) from side.legacy where id = 1
select id, date(day) is null, date(day) = day from side.legacy where id = 1
select p.id from person p left join side.legacy l on l.id = p.id where l.day is null
select a.id from side.ledger a left join side.legacy l on l.id = a.id where l.day is null
select id from (select id, day from side.legacy) d where day is null
select id from (select distinct id, day from side.legacy) d where day is null
select id from side.legacy where day <=> null or day is unknown
select day, count(*) from side.legacy group by day having day is null
select id, day in ('2020-01-01', null), day between '1999-01-01' and '2020-03-01', day > '2020-02-29', day < timestamp '2020-03-01 00:00:00' from side.legacy
select id, coalesce(day, day), if(id > 1, day, null), nullif(day, '2020-01-01') from side.legacy
select min(day), max(day), count(distinct day) from side.legacy
select id, coalesce(day, day) is null, (select max(day) from side.legacy l where l.id = o.id) from oddity o
select id, price % 3.33, price * 0, -price * 0.0, round(price * 0.001, 1), price / 100000000, -price, price - price from sale
select id, qty % 1.0, qty * 0.0, qty % -4, qty div -2, price div 0.7, -qty div 100 from sale
select id from sale where qty <=> 1.5 or qty div 2 = 1 or not (qty * 2 <=> 3)
select id, qty <=> 1.5, qty <> 1.5, qty in (1.5, 2.0), qty not in (1.5, null), qty between 0.5 and 2.5, qty div 2 = 1, true + qty from sale
/* error 0|1242 */ select (select null from person)
/* error 0|1242 */ select id, (select null from sale where sale.id > person.id) from person
select id, exists (select max(qty) from sale s where s.person_id = p.id), (select coalesce(sum(qty), 7) from sale s where s.person_id = p.id), (select count(*) from sale s where s.person_id = p.id having count(*) < 1) from person p
select id, 0 in (select count(*) from sale s where s.person_id = p.id), null in (select qty from sale s where s.person_id = p.id), age not in (select qty from sale s where s.person_id = p.boss) from person p
select id, exists (select 1 from sale s where s.person_id = p.id having count(*) = 0), (select count(*) from sale s where s.qty <=> p.age), (select count(*) from sale s where s.qty > p.age group by s.qty > 99) from person p
select id, (select qty from sale s where s.person_id = p.id order by qty desc, id limit 1 offset 1), exists (select id from sale s where s.person_id = p.id order by id limit 0) from person p
select p.id, d.one, d.word, d.day, d.one is null from person p left join (select id, 1 as one, 'x' as word, date '2020-01-01' as day from item) d on d.id = p.id
select age as a, count(*) from person group by age having a in (select qty as a from sale group by qty having a > 3)
select age + 1 as age, count(*) from person group by age having age > 3
select id as v, age / 2 > id, round(age / 7, 1) from (select id, age, id as v, 1 as c0 from person) v where id > 20
select A.id, a.id from person A join item a on a.id = A.age
select sum(1), sum(null), count(null), min(null), avg(0.5), max('a') is null from person where id < 0
select id, nullif(age, 1.0), nullif(1.0, age), nullif(born, '2020-01-01'), nullif('eva', name), nullif(tier, 'LOW'), if(age, 1, 0.55), ifnull(null, age) from person
select id from person where '2020-01-01' between born and date '2021-01-01'
select id, born in ('2020-01-01', '2020-01-02'), case born when '2020-01-01' then 1 when null then 2 end, name in ('EVA', null), case name when 'EVA' then 1 end from person
select id, tier = 'low ', tier = '1', tier in ('2', 'high'), tier like 'L%', left(tier, 2), char_length(tier) from person
select id, label = 'eva  ', label like 'eva_', char_length(label) from tag join item on id = item_id
select id, left(name, 0), substring(name, 30), substring(name, 2, 0), left(name, 3) = 'EVA', substring(name from 2 for 1) from person
select id, round(serial, 2), abs(serial), serial % 7, round(price), round(price, 5), round(qty, 3) / 7 from sale
select id, -huge, abs(huge), huge div 1, huge % -1, -huge - 1 from oddity
select serial from sale union select -1 union select 0.5
select id, placed = date(placed), placed > '2020-01-04', placed in ('2020-01-01', '2020-01-04 10:00:00'), minute(placed) from sale
select id, coalesce(born, '2020-01-01' + interval 1 day) = '2020-01-02', coalesce(born, '2020-01-01' + interval 1 day) < timestamp '2020-01-02 00:00:00' from person
select id, avg(qty) * 3 > 7, avg(qty) is null, avg(distinct price) from sale group by id
select 1 as k, count(*) from person where id < 0 group by k
select null as k, 'a' as t, count(*) from person group by k, t
select sql_calc_found_rows id from person order by id limit 2
select found_rows()
select sum(x) from (select id * 900000000000000000000000000000000000.0 as x from item where id = 10 union all select id * 900000000000000000000000000000000000.0 from person where id = 10) d
/* plan: ColumnStore !Gather */ select id, coalesce(born, date '2020-02-29'), (select max(placed) from sale s where s.person_id = p.id) from person p
