select ID, (age), +age, age+1, 'text', 1.50, null, count( * ) from person group by id, age order by 1
select count(*), COUNT(*) + 1, 'a' 'b' from person
select * from person natural join region
select * from person join item using (id)
select * from item right join person using (id)
select id, item.id, person.id from item left join person using (id)
select i.*, p.name from person p join item i on i.id = p.age
select judged.person.id from judged.person join item on item.id = judged.person.age
-- ORDER BY prefers the alias, and GROUP BY the column.
/* ordered */ select -id as id from person order by id
/* ordered */ select -id as id from person order by id + 0
select age % 2 as age, count(*) from person group by age
select age % 2 as parity, count(*) as n from person group by parity having n > 1 and parity is not null
with named (a, b) as (select age as x, count(*) as y from person group by x having y > 1 order by y) select a, b from named
select `age+1` from (select age+1 from person order by id limit 3) d
/* error 1054 */ select nope from person
/* error 1052 */ select id from person, item
/* error 1054 */ select person.nope from person join item on item.id = person.age
/* error 1054 */ select id from person order by 9
/* error 1146 */ select * from nowhere
/* error 1111 */ select age from person where count(*) > 1
select hex('a\Zb'), (not id) = 2, 1--1 from person order by id limit 2
/* ordered */ select person_id, qty % 2 as parity from sale group by person_id, parity order by parity + 1, person_id
-- No one server has these tables, and one still checks the form.
/* error 1054 */ select 1 from side.ledger l join person p using (id) order by 3
/* error 1056 */ select count(*) c from side.ledger l join person p using (id) group by c
/* error 1060 */ select * from (select l.id, p.id from side.ledger l join person p using (id)) d
/* error 1241 */ select 1 from person where id in (select id, memo from side.ledger)
/* error 1054 */ select l.id from side.ledger l join person p using (id) having age > 1
-- A view's text keeps its escapes whatever the session's mode.
set sql_mode = 'NO_BACKSLASH_ESCAPES'
/* ordered */ select * from quoted order by id
set sql_mode = @mode
