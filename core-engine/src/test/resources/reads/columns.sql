-- What the column store must compute by itself, and what it must leave to a server.
/* plan: ColumnStore !Gather */ select sum(price * qty), avg(price), avg(qty), count(price), min(placed), max(price - 0.005) from sale
/* plan: ColumnStore !Gather */ select id, price / qty, qty / 3, -qty / 7, qty div 2, qty % 4, price % 0.4, round(price, 1), round(qty / 3, 2), abs(price) from sale where qty <> 0
/* plan: ColumnStore !Gather */ select id from sale s where qty < (select 0.5 * avg(qty) from sale o where o.person_id = s.person_id)
/* plan: ColumnStore !Gather */ /* any spelling */ select name, count(*), count(distinct town) from person group by name
/* plan: ColumnStore Sort !Gather */ /* ordered */ select id, text, exact from word order by exact desc, id limit 6
/* plan: ColumnStore !Gather */ select a.id, b.id from word a join word b on a.text = b.text and a.exact <> b.exact
/* plan: ColumnStore !Gather */ select id, name like 'e_a%', name not like '%É%', town like 'B%', town = 'BEE', substring(name, 2, 2) in ('va', 'ée') from person
/* plan: ColumnStore !Gather */ /* ordered */ select id, born, year(born), extract(month from born) from person order by born desc, id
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
select id, huge + 1 from oddity
select id, serial - 8 from sale
select id, huge * 2.0 from oddity
select id, price / qty from sale
select id, year(day), month(day) from oddity
select count(*) from sale where 0.333333 < (select avg(id = 1) from item where id < 4)
select (select id from item) from person
-- A quotient with no digit to spare is cut, not rounded.
/* plan: ColumnStore Gather */ select id, (tiny + 1) / 3 from oddity
/* plan: ColumnStore Gather */ select id, rating, seen, tier + 0 from person
/* plan: ColumnStore Gather */ select * from oddity
/* plan: ColumnStore Gather */ select id, wide, wait, weight, flags, made, code from word join sale using (id) join item using (id) join region using (id), tag
