/* plan: Scatter !Concatenate */ select id from person union all select id from item
/* plan: Distinct !Concatenate !Gather */ select age from person union select shelf from item union select 3
-- One shard's count, and a constant, must not be repeated by the other shards.
/* plan: Concatenate */ select count(*) from person where id = 1 union all select id from item
/* plan: Concatenate */ select 3 union all select id from item
select id from region union all select id from item
/* ordered */ /* plan: !Gather */ (select id from person order by id limit 3) union all (select id from item order by id desc limit 3) order by 1 desc limit 4
select age from person union select shelf from item union all select shelf from item
select count(*) from person union all select sum(price) from sale
select count(*) from (select name from person union select title from item) d
/* any spelling */ select town from person union select max(title) from item
/* ordered */ select tier from person union select tier from person order by 1
select id from person except select shelf from item
select id from person intersect select shelf from item
/* error 1222 */ select id from person union select id, shelf from item
select c from (select c from (select id c from person order by id limit 1) a union all select id from person) u where c = 4
/* plan: EqualUnique !Scatter */ select * from (select id k, age from person union select person_id, qty from sale) d where k = 4
/* plan: Scatter !Concatenate */ select age from person where id = 1 union select boss from person where id = 1 union all select id from item
select * from (select id k from person union select cost from item) d where k = 2
-- The first two branches share a route, but the third decides which rows are equal.
select name from person union select note from sale union select max(exact) from word
/* ordered */ /* plan: !Gather */ select -1 union all select count(*) from sale union all select -2
