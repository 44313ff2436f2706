/* plan: Scalar !Gather */ select count(*), count(qty), sum(qty), avg(qty), min(placed), max(price), sum(weight), avg(weight) from sale
/* plan: !Gather */ select count(*), sum(qty), avg(qty), min(qty), 'none', 1 + 1 from sale where qty > 100
/* ordered */ /* plan: Ordered !Sort !Gather */ select qty, avg(price) from sale group by qty order by qty desc
/* ordered */ /* plan: Sort Limit !Gather */ select item_id, count(*) from sale group by item_id order by count(*), item_id limit 3
/* plan: !Gather */ select count(distinct qty), sum(distinct qty), avg(distinct price), count(distinct note, qty), count(distinct person_id), sum(qty) from sale
/* plan: !Gather */ select count(distinct qty), sum(qty) from sale where qty < -100
/* plan: !Gather */ select count(*) from person group by name
/* plan: !Gather */ select tier, count(*), min(tier), max(tier) from person group by tier
/* plan: !Gather */ select min(tier), max(rating), min(rating), max(seen), count(distinct rating) from person
/* ordered */ select age, min(tier) from person group by age order by 2, 1
/* plan: Filter !Gather */ select qty, sum(price) s from sale group by qty having s > 10 and count(*) between 2 and 9
/* plan: !Gather */ select coalesce(sum(price), 0), sum(price) / count(*), sum(qty) * 1.5 from sale where qty > 100
/* plan: !Gather */ select count(*) from sale group by 1.5
select count(*) from sale where qty > 100 group by 1.5
select sum(huge), avg(huge) from oddity
/* error 1690 */ select max(huge) + 1 from oddity
/* error 1690 */ select max(serial) - count(*), min(serial) - count(*) from sale
-- A quotient has more digits than it shows, and at nine digits it is cut rather than rounded.
select avg(qty) * 1000, round(avg(price), 1), sum(qty) / 7 * 7 from sale
select sum(qty / 3), avg(price / 7) from sale
select avg(tiny) from oddity
select sum(tiny) / 3 from oddity
select qty from sale group by qty having avg(price) > 5
select sum(fixed), avg(fixed), max(padded), max(bits), sum(rating) from oddity, person where person.id = 1
select count(*) from oddity group by body
select bit_or(qty), round(stddev(qty), 6) from sale
select qty, group_concat(id) from sale group by qty
select qty, group_concat(distinct item_id order by item_id desc separator '|') from sale group by qty
select qty, item_id, sum(price) from sale where qty is not null and item_id is not null group by qty, item_id with rollup
-- Only one shard has a row to take the name from.
/* error 0|1140 */ select name, count(*) from person where id + 0 = 4
/* error 0|1140 */ select name, count(*) from person where id + 0 = 1
select distinct count(*) from sale group by qty
/* plan: !Gather */ select qty, greatest(sum(item_id), sum(person_id)), least(min(item_id), 3) from sale group by qty
select * from (select qty, count(*) n from sale group by qty) d where qty = 3 and n > 1
-- The filter must not reach below a LIMIT.
select * from (select id from person order by id limit 3) d where id > 2
select min(weight) * 0, -sum(weight * 0) from sale
-- Bits merge, also of no rows and of negative numbers.
/* plan: !Gather */ select bit_and(qty), bit_or(qty), bit_xor(serial), bit_and(serial) from sale
/* plan: !Gather */ select s.qty, bit_and(i.shelf), bit_or(i.shelf), bit_xor(s.id) from sale s left join item i on i.id = s.item_id group by s.qty
select bit_and(qty), bit_or(qty), stddev(qty), var_samp(qty) from sale where id < 0
