/* ordered */ /* plan: !Sort !Gather */ select id from person order by name, id
/* ordered */ /* plan: !Sort !Gather */ select id from person order by town desc, id limit 7 offset 5
/* ordered */ /* plan: !Gather */ select id from word order by hungarian, id
/* ordered */ /* plan: !Gather */ select id, wide from word order by wide, id
-- Under PAD SPACE a tab sorts before the end of a string.
/* ordered */ /* plan: !Gather */ select id from word order by exact, id
-- The text of these does not show their order.
/* ordered */ /* plan: !Gather */ select id, tier from person order by tier, id
/* ordered */ /* plan: !Gather */ select id, flags from item order by flags desc, id
/* ordered */ /* plan: !Gather */ select id from person order by rating, id desc
/* ordered */ /* plan: !Gather */ select id from person order by seen, id
/* ordered */ /* plan: !Gather */ select id from sale order by wait, serial desc, id
/* ordered */ /* plan: !Gather */ select id, padded, fixed from oddity order by padded, fixed, id
/* ordered */ select id from oddity order by bits, id
/* ordered */ select id from oddity order by day, id
/* ordered */ select id from oddity order by json_extract(doc, '$.a'), id
/* ordered */ select id, price / 3 from sale order by 2, 1
/* ordered */ select id from person order by id limit 18446744073709551615 offset 20
/* ordered */ select id from person order by id limit 0
/* ordered */ /* plan: Aggregate !Sort !Gather */ select distinct tier from person order by tier limit 3
/* ordered */ (select id from person order by id desc limit 5) order by id limit 2
/* ordered */ select * from by_age
select count(*) from (select id from person order by rand() limit 5) d
-- A server compares Big5 by code, but sorts it by stroke count.
/* ordered */ /* plan: Gather */ select id from person order by convert(elt(id % 4 + 1, '乂', '龍', '丁', '乜') using big5), id
