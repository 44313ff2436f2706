-- A sharding key is routed as its column compares it.
/* plan: EqualUnique */ select * from person where id = 4
/* plan: EqualUnique */ select id from person where id = '4'
/* plan: EqualUnique */ select id from person where 4.0 = id
/* plan: EqualUnique */ select id from person where id = 2 + 2
select id from person where id = 4.5
select id from person where id = '4abc'
select id from person where id = 18446744073709551616
select id from person where id = x'04'
/* plan: IN */ select id from person where id in (1, 4, null) or id = 9
/* plan: IN */ select id from person where (id, age) in ((1, 2), (4, 5))
/* plan: Scatter */ select id from person where id = 1 or age = 3
/* plan: Scatter */ select id from person where id not in (1, 2)
-- Bytes tell 'a' from 'A' and 'a ', and this column does not.
/* plan: Scatter */ select id from word where text = 'a'
/* plan: Scatter */ select id from word where text = 4
/* plan: Aggregate */ select count(*) from word group by text
/* plan: HashJoin */ select a.id, b.id from word a join word b on a.text = b.text
-- With no row anywhere, an aggregate still has one.
/* plan: None */ select count(*), max(id) from person where id = null
select count(*) from person where id = 4.5
select count(*) from person where id in (4.5, 5.5)
/* plan: Reference */ select count(*) from region
/* plan: EqualUnique !Join */ select p.id, s.id from person p join sale s on s.person_id = p.id where s.person_id = 4
/* plan: EqualUnique !Join */ select p.id, s.id from person p, sale s where p.id = 4 and s.person_id = 4
/* plan: EqualUnique */ select * from (select id as k, name from person) d where k = 4
/* plan: EqualUnique */ select id as k from person having k = 4
/* plan: Scatter !Aggregate */ select person_id, count(*), group_concat(id order by id) from sale group by person_id
/* plan: Scatter !Gather */ select id, rank() over (partition by person_id order by id) from sale
/* ordered */ select sql_calc_found_rows id from person order by id limit 1
select found_rows()
/* plan: VindexLookup EqualUnique */ select id from account where email = 'BO@a.example '
/* plan: VindexLookup */ select count(*) from account where email = 'nobody'
/* plan: VindexLookup */ select count(*), min(id) from account where team = 1
/* plan: VindexLookup */ select id from account where email in ('ann@a.example', 'cy@a.example', null)
/* plan: !VindexLookup */ select id from account where email = 0
/* plan: !VindexLookup */ select id from account where email is null
select count(*) from account group by email
select a.id, p.id from person p join account a on a.team = p.age where p.id < 9
select id from account where email = (select min(email) from account)
/* plan: EqualUnique */ select guest from seat where hall = 4 and place = 1
/* plan: SubShard */ select guest from seat where hall = 4
/* plan: Scatter */ select guest from seat where place = 1
select a.guest, b.guest from seat a join seat b on a.hall = b.hall
select hall, count(*) from seat group by hall
/* plan: EqualUnique !Aggregate */ select count(*) from setting
select s.id, p.name from setting s left join person p on p.id = s.person_id
/* plan: EqualUnique !UncorrelatedSubquery */ select id from person where id in (select max(person_id) from sale where person_id = 4)
select p.id, d.n from person p left join (select max(person_id) k, count(*) n from sale where person_id = 4) d on d.k = p.id
select p.id, d.n from (select max(person_id) k, count(*) n from sale where person_id = 40) d left join person p on d.k = p.id
/* plan: EqualUnique !Join */ select p.name from person p join (select max(person_id) k from sale where person_id = 4) d on d.k = p.id
