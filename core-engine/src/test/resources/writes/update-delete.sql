insert into account (id, grp, name, balance) values (1, 1, 'a', 10), (2, 1, 'b', 20), (3, 2, 'c', 30), (4, 2, 'd', 40), (5, null, 'E', 50), (6, 4, 'e', 60)
insert into item values (1, 1, 1, 'é'), (1, 2, 2, null), (4, 1, 3, 'x'), (6, 1, 4, 'y'), (9, 1, 5, 'orphan')
insert into rate values (1, 10), (2, 20)
insert into setting values (1, 4), (2, 1)

update /* plan: Update EqualUnique */ account set balance = balance + 1 where id = 4
update /* plan: Update IN */ account set grp = 2 where id in (1, 4)
update /* plan: Update Scatter !DMLWithInput */ account set name = upper(name)
update /* plan: EqualUnique !OwnedVindexQuery */ account set id = 4, name = 'orm' where id = 4
update account set grp = 1 where id = null
update /* error 1054 */ account set nope = 1 where false
update /* error 1264 */ account set balance = balance * 2000
update /* plan: EqualUnique */ item set quantity = quantity + 1 where account_id = 1 order by n desc limit 1
update /* plan: DMLWithInput */ account set grp = 7, balance = grp / 3 order by balance desc limit 3
update account set grp = 8 limit 2
update account set grp = 8 limit 0

-- Subqueries and joins that shards can answer alone, and those that they cannot.
update /* plan: !DMLWithInput */ account a set grp = (select count(*) from item where account_id = a.id)
update /* plan: !DMLWithInput */ account a join item i on i.account_id = a.id set a.name = 'has', i.note = 'is' where i.n = 1
update /* plan: !DMLWithInput */ account a join rate r on r.id = a.grp set a.balance = a.balance + r.factor
update /* plan: DMLWithInput */ account set balance = balance + (select max(quantity) from item)
update account a set grp = (select count(*) from item where quantity > a.id) where id in (select quantity from item)
update /* error 1242 */ account set grp = (select quantity from item)
update /* plan: DMLWithInput */ account a join item i on i.quantity = a.id + 1 set a.name = concat(a.name, i.n), i.note = a.id where i.account_id > 1
update account a left join item i on i.quantity = a.id + 4 set i.note = 'left'
update account a join setting s on s.v = a.id set s.v = a.id + 1
update rate r join account a on a.id = r.id + 3 set r.factor = a.balance
update account a join (select grp, count(*) c from account group by grp) g using (grp) set a.balance = g.c
update /* error 1054 */ account, item set nope = 1
update /* error 1052 */ account a, doc d set name = 'x'
update /* error 1288 */ (select id from account) d set id = 1
update /* refused */ account a set grp = 1, balance = (select count(*) from item where quantity = a.grp)

-- A new sharding key moves the row. Order decides whether keys collide on the way.
update account set ratio = 1.2345678
update /* error 1062 */ /* plan: VitessWouldRefuse */ account set id = id + 1
update account set id = id + 1 order by id desc
update /* error 1062 */ account set id = 2 where id = 4
update ignore account set id = id + 2 order by id
update account set id = id * 10, grp = id where id < 6
update item set account_id = 4, n = n + account_id where account_id = 1
select id, ratio + 0e0 from account

-- Rows of a table with no key may be identical, or equal only in their collation.
insert into heap values (1, 'a'), (1, 'a'), (1, 'A'), (2, 'b'), (3, null), (null, 'n')
update heap set a = a + 1
delete from heap order by a, cast(b as binary) desc limit 2
update heap set b = (select max(name) from account) where b is null
delete /* refused */ h from heap h join item i on i.quantity = h.a

update rate set factor = factor + 1
update rate set factor = floor(rand() * 0) + id order by id desc limit 1
delete from rate where id in (select grp from account)

delete /* plan: Delete EqualUnique */ from item where account_id = 9
delete /* plan: DMLWithInput */ from account order by balance desc, id limit 1
delete /* plan: !DMLWithInput */ i from item i left join account a on a.id = i.account_id where a.id is null and i.n = 2
delete /* error 1109 */ nope from account
delete /* error 1054 */ from account order by 1 limit 1
update /* error 1054 */ item set quantity = 0 order by 2 desc limit 1
delete a, i from account a join item i on i.quantity + 4 = a.id
delete from account where balance > (select avg(quantity) from item)
delete from account
