/* plan: HashJoin */ select /*vt+ PLANNER=left2right */ s.id, i.id from sale s join item i on i.id = s.item_id where i.shelf = 1
/* plan: HashLeftJoin !IN */ select /*vt+ PLANNER=v3 */ s.id, p.age + 1, i.title from sale s join person p on p.id = s.person_id left join item i on i.id = s.item_id where s.qty > 1
/* ordered */ select /*vt+ PLANNER=v3 */ qty, count(*), max(price) from sale group by qty order by 2 desc, 1 limit 4
/* refused */ select /*vt+ PLANNER=v3 */ count(*) from sale s join item i on i.id = s.item_id
/* refused */ select /*vt+ PLANNER=v3 */ id from person where age in (select shelf from item)
/* refused */ select /*vt+ PLANNER=v3 */ p.id from person p left join item i on i.id = p.age where i.id is null
select /*vt+ PLANNER=gen4fallback */ count(*) from sale s join item i on i.id = s.item_id
/* plan: Gen4CompareV3 */ select /*vt+ PLANNER=gen4comparev3 */ s.id, i.id from sale s join item i on i.id = s.item_id
/* plan: Gen4CompareV3 */ /* ordered */ select /*vt+ PLANNER=gen4comparev3 */ s.id from sale s join item i on i.id = s.item_id order by i.shelf, s.id limit 5
/* plan: !Gen4CompareV3 */ select /*vt+ PLANNER=gen4comparev3 */ id from person where born < now() order by id
/* plan: !Gen4CompareV3 */ select /*vt+ PLANNER=gen4comparev3 */ distinct age from person
/* plan: VitessWouldRefuse */ select count(distinct qty), count(distinct price) from sale
/* plan: VitessWouldRefuse */ select id from sale s where price > (select min(price) from sale t where t.item_id = s.item_id)
/* plan: !VitessWouldRefuse */ select id from sale s where price > (select min(price) from sale t where t.person_id = s.person_id)
