create table person (id bigint primary key, boss bigint, age int, name varchar(20) collate utf8mb4_unicode_ci, town varchar(20) collate latin1_swedish_ci, born date, tier enum('low', 'mid', 'high'), rating float, seen timestamp null)
create table sale (id bigint primary key, person_id bigint not null, item_id int, qty smallint, price decimal(10, 2), weight double, note varchar(20) collate utf8mb4_unicode_ci, placed datetime(3), wait time, serial bigint unsigned, key (person_id))
create table item (id int primary key, shelf int, cost decimal(8, 3), title varchar(20) collate utf8mb4_unicode_ci, added date, flags set('b', 'a'))
create table tag (item_id int not null, n int, label char(10) collate utf8mb4_unicode_ci, since date, made year)
create table region (id int primary key, size int, name varchar(20) collate utf8mb4_unicode_ci, founded date, code varbinary(4))
create table word (id int not null, text varchar(20) collate utf8mb4_general_ci not null, hungarian varchar(20) collate utf8mb4_hungarian_ci, exact varchar(20) collate utf8mb4_bin, wide varchar(20) collate utf16_unicode_ci)
insert into word values (1, 'a', 'cukor', 'x', 'Maße'), (2, 'A', 'csak', 'x ', 'Masse'), (3, 'a ', 'ö', 'x\t', 'b'), (4, 'á', 'oz', 'X', '😀'), (5, 'b', 'dió', 'y', 'a'), (6, 'B', 'Öl', 'x  ', 'B'), (7, '4', 'cz', '', ''), (8, '04', 'o', null, null)
create table oddity (id int primary key, doc json, bits bit(9), padded int(5) zerofill, fixed double(8, 2), body text collate utf8mb4_unicode_ci, tiny decimal(12, 5), day date, huge bigint)
set @mode = @@sql_mode, sql_mode = ''
insert into oddity values (1, '{"a": 1}', 257, 7, 1.01, concat(repeat('x', 2000), 'b'), 1, '0000-00-00', 9223372036854775807), (2, '{"a": 10}', 3, 12345, 2.5, 'b', 0, '2020-00-00', 9223372036854775807), (3, '[1, "é"]', 0, 7, -0.33, 'B', 1, '2020-01-01', -5), (4, 'null', null, null, null, null, null, null, null), (6, '{"a": 2}', 3, 100, 2.5, 'a', null, '0000-00-00', 1)
create table epoch (id int primary key, other int, made year, day date, due date not null, brief year/*M! (2)*/)
insert into epoch values (1, 4, 2020, '2020-01-01', '0000-00-00', 1970), (4, 1, 2021, '2021-05-05', '2021-01-01', 2069), (6, 6, 0, null, '0000-00-00', 1901), (2, 99, 1999, '1999-01-01', '2000-01-01', 2001)
create table side.legacy (id int primary key, day date not null, n int not null default 3, choice enum('a', ''))
set sql_mode = 'ALLOW_INVALID_DATES'
insert into side.legacy (id, day, choice) values (1, '2020-02-31', 'a'), (2, '0000-00-00', 'invalid'), (3, '2020-01-01', '')
set sql_mode = @mode
create view quoted as select id, 'a\\b''c' as text from person
create view spending as select p.id, p.name, s.price * s.qty as total, i.title from person p join sale s on s.person_id = p.id join item i on i.id = s.item_id
create view by_age as select id, age from person order by age desc, id
create table side.ledger (id int primary key, person_id bigint, amount decimal(10, 2), memo varchar(20) collate utf8mb4_unicode_ci, booked date, stamp timestamp null)
create table account_email (email varchar(40) collate utf8mb4_unicode_ci primary key, keyspace_id varbinary(128))
create table account_team (team int, keyspace_id varbinary(128), primary key (team, keyspace_id))
create table account (id bigint primary key, email varchar(40) collate utf8mb4_unicode_ci unique, team int not null)
insert into account values (1, 'ann@a.example', 1), (2, 'Bö@a.example', 1), (3, null, 2), (4, 'cy@a.example', 1), (6, null, 3), (7, '7', 3)
create table seat (hall int, place int, guest bigint, primary key (hall, place))
insert into seat values (1, 1, 1), (1, 2, 4), (4, 1, 2), (4, 4, null), (6, 2, 6), (2, 9, 1)
create table setting (id int primary key, person_id bigint)
insert into setting values (1, 1), (2, 4)
