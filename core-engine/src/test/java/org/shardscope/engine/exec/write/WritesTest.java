package org.shardscope.engine.exec.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.client.support.FanOut;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.testing.JudgedCluster;
import org.shardscope.engine.testing.TestServer;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** For a long random run, set the system properties {@code writes.seed} and {@code writes.count}. */
class WritesTest {
    private static WriteJudge judge;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        judge = new WriteJudge(folder);
    }

    @AfterAll
    static void stop() throws Exception {
        judge.close();
    }

    @BeforeEach
    void empty() {
        judge.assertSame("rollback");
        judge.empty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"insert", "update-delete", "lookups", "columns", "unique-keys", "foreign-keys", "returning"})
    void matchesOneServer(String file) {
        assumeTrue(!file.equals("returning") || TestServer.binary().kind() == ServerKind.MARIADB);
        for (String sql : JudgedCluster.statements("writes/" + file + ".sql")) {
            judge.assertSame(sql);
            if (!file.equals("columns")) {
                judge.assertSameTables(sql);
            }
        }
        judge.assertSound(file);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void randomWritesMatchOneServer(boolean keyed) {
        RandomWrites writes = new RandomWrites(Long.getLong("writes.seed", 1), keyed);
        int count = Integer.getInteger("writes.count", 300);
        int succeeded = 0;
        for (int i = 0; i < count; i++) {
            String sql = writes.next();
            succeeded += judge.assertAgree(sql) == 0 ? 1 : 0;
            judge.assertSameTables(sql);
            if (!writes.inTransaction() && i % 5 == 0) {
                judge.assertSound(sql);
                judge.assertInvoiceNumbersExact(sql);
            }
        }
        assertThat(succeeded).isBetween(count / 2, count - 1);
    }

    @Test
    void keysHoldUnderConcurrentRandomWrites() {
        int count = Integer.getInteger("writes.count", 300) / 4;
        LongAdder succeeded = new LongAdder();
        List<String> levels = List.of("read uncommitted", "read committed", "repeatable read", "serializable");
        FanOut.each(List.of(0, 1, 2, 3), session -> {
            RandomWrites writes = new RandomWrites(Long.getLong("writes.seed", 1) * 10 + session, true);
            try (ServerConnection connection = judge.connect(JudgedCluster.KEYSPACE)) {
                connection.update("set session transaction isolation level " + levels.get(session));
                connection.update("set transaction_mode = " + (session % 2 == 0 ? "'twopc'" : "'multi'"));
                for (int i = 0; i < count; i++) {
                    try {
                        connection.update(writes.next());
                        succeeded.increment();
                    } catch (SqlError e) {
                        assertThat(e.code()).as(e.getMessage()).isIn(1048, 1062, 1213, 1364, 1406, 1451, 1452, 1761);
                    }
                }
                connection.update("commit");
            }
        });
        judge.assertKeysHold();
        judge.assertSound("concurrent writes");
        assertThat(succeeded.sum()).isGreaterThan(count);
    }

    /** The first of each pair keeps its transaction open. One server would have the second wait, and then fail so. */
    @ParameterizedTest
    @ValueSource(strings = {"read uncommitted", "read committed", "repeatable read", "serializable"})
    void aWriterWaitsOnlyForARowThatConcernsIt(String level) throws Exception {
        judge.gateway().update("insert into person (id) values (2), (3)");
        try (ServerConnection first = judge.connect(JudgedCluster.KEYSPACE);
                ServerConnection second = judge.connect(JudgedCluster.KEYSPACE);
                ExecutorService thread = Executors.newSingleThreadExecutor()) {
            List.of(first, second)
                    .forEach(session -> session.update("set session transaction isolation level " + level));
            first.update("begin");
            first.update("insert into person (id, mail) values (1, 'a')");
            second.update("insert into person (id, mail) values (4, 'b')");
            first.update("commit");
            String[][] races = {
                {
                    "insert into person (id, mail) values (5, 'c')",
                    "insert into person (id, mail) values (6, 'C')",
                    "1062"
                },
                {"insert into person (id, mail) values (7, 'd')", "update person set mail = 'd' where id = 1", "1062"},
                {"insert into post (id, person_id) values (4, 1)", "delete from person where id = 1", "0"},
                {"delete from person where id = 3", "insert into post (id, person_id) values (6, 3)", "1452"},
                {
                    "insert into badge values (1, 1, null, null)",
                    "insert ignore into badge values (1, 2, null, null), (1, 4, null, null)",
                    "0"
                }
            };
            for (String[] race : races) {
                first.update("begin");
                first.update(race[0]);
                Future<Integer> outcome = thread.submit(() -> errorOf(second, race[1]));
                await().until(judge::hasWaiter);
                first.update("commit");
                assertThat(outcome.get()).as(race[1]).hasToString(race[2]);
            }
        }
        judge.assertKeysHold();
    }

    @Test
    void anUpsertCascadesFromAParentThatCameWhileItWaited() throws Exception {
        ServerConnection gateway = judge.gateway();
        gateway.update("create table t (id int primary key, u int unique)");
        gateway.update(
                "create table child (id int primary key, u int, foreign key (u) references t (u) on update cascade)");
        gateway.update("insert into t values (1, 0)");
        // The upsert comes to this row's shard before it waits for row 1.
        int early = IntStream.range(2, 99)
                .filter(id -> !judge.onShardOf("t", id).equals(judge.onShardOf("t", 1)))
                .findFirst()
                .orElseThrow();
        try (ExecutorService thread = Executors.newSingleThreadExecutor();
                ServerConnection writer = judge.connect(JudgedCluster.KEYSPACE);
                ServerConnection holder = judge.connect(JudgedCluster.KEYSPACE)) {
            writer.update("set session transaction isolation level read committed");
            holder.update("begin");
            holder.query("select * from t where id = 1 lock in share mode");
            Future<Integer> upsert = thread.submit(() -> errorOf(
                    writer,
                    "insert into t values (%d, 8), (1, 9) on duplicate key update u = values(u)".formatted(early)));
            await().until(judge::hasWaiter);
            gateway.update("insert into t values (%d, 7)".formatted(early));
            gateway.update("insert into child values (1, 7)");
            holder.update("commit");
            assertThat(upsert.get()).isZero();
            assertThat(WriteJudge.text(gateway.query("select u from child"))).containsExactly("8");
        } finally {
            gateway.update("drop table child, t");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table t add foreign key (post_id) references post (id)",
                "create table child (id int primary key, foreign key (id) references post (id))"
            })
    void aNewForeignKeyWaitsForWritesThatCascadeToItsParent(String ddl) throws Exception {
        ServerConnection gateway = judge.gateway();
        gateway.update("insert into person (id) values (1)");
        gateway.update("insert into post (id, person_id) values (4, 1)");
        gateway.update("create table t (id int primary key, post_id int)");
        gateway.update("insert into t values (1, 4)");
        try (ExecutorService thread = Executors.newSingleThreadExecutor();
                ServerConnection writer = judge.connect(JudgedCluster.KEYSPACE);
                ServerConnection changer = judge.connect(JudgedCluster.KEYSPACE)) {
            writer.update("begin");
            writer.update("delete from person where id = 1");
            Future<Integer> change = thread.submit(() -> errorOf(changer, ddl));
            await().until(() -> change.isDone() || judge.hasTableWaiter());
            assertThat(change).isNotDone();
            writer.update("commit");
            assertThat(change.get()).isEqualTo(ddl.startsWith("alter") ? 1452 : 0);
        } finally {
            gateway.update("drop table if exists t, child");
        }
    }

    @Test
    void aGeneratedIdIsNeverOneThatARowHas() {
        ServerConnection gateway = judge.gateway();
        gateway.update(IntStream.rangeClosed(1, 1001)
                .mapToObj(id -> "(" + id + ")")
                .collect(Collectors.joining(", ", "insert into account (id) values ", "")));
        gateway.update("create table t (n smallint auto_increment primary key, id int)");
        try {
            // Only the second batch names its ids.
            gateway.update("insert into t select if(id between 501 and 1000, id, null), id from account order by id");
            gateway.update("insert into t values (32767, 1)");
            gateway.update("insert ignore into t (id) values (2), (3), (4), (5), (6), (7)");
            assertThat(WriteJudge.text(gateway.query("select count(*), count(distinct n) from t")))
                    .containsExactly("1002|1002");
        } finally {
            gateway.update("drop table t");
        }
    }

    @Test
    void aUniqueKeyHoldsThoughItsLookupTableHasNone() {
        ServerConnection gateway = judge.gateway();
        gateway.update("alter table invoice_number drop primary key, add primary key (number, account_id)");
        try {
            judge.assertSame("insert into invoice values (1, 200, 0)");
            judge.assertSame("insert /* error 1062 */ into invoice values (4, 200, 0)");
        } finally {
            gateway.update("delete from invoice");
            gateway.update("alter table invoice_number drop primary key, add primary key (number)");
        }
    }

    @Test
    void ofSessionsThatRaceForAValueAllButOneGetADuplicateError() {
        CyclicBarrier start = new CyclicBarrier(2);
        List<Integer> errors = new CopyOnWriteArrayList<>();
        FanOut.each(List.of(1, 4), id -> {
            try (ServerConnection connection = judge.connect(JudgedCluster.KEYSPACE)) {
                connection.update("set session transaction isolation level read committed");
                for (int n = 0; n < 25; n++) {
                    assertThatCode(start::await).doesNotThrowAnyException();
                    errors.add(errorOf(connection, "insert into badge (id, code) values (%d, %d)".formatted(n, id)));
                }
            }
        });
        assertThat(errors).containsOnly(0, 1062).filteredOn(code -> code == 0).hasSize(25);
    }

    @Test
    void aSingleShardTransactionKeepsUniqueKeysToo() {
        try (ServerConnection connection = judge.connect(JudgedCluster.KEYSPACE)) {
            connection.update("set transaction_mode = 'single'");
            assertThat(errorOf(connection, "insert into person (id, mail) values (1, 'a')"))
                    .isZero();
            assertThat(errorOf(connection, "insert into person (id, mail) values (4, 'a')"))
                    .isEqualTo(1062);
        }
    }

    private static int errorOf(ServerConnection connection, String sql) {
        try {
            connection.update(sql);
            return 0;
        } catch (SqlError e) {
            return e.code();
        }
    }

    @Test
    void duplicatesAndOrphansThatAreAlreadyThereCanBeMended() {
        judge.onShardOf("person", 1).update("insert into person (id, mail) values (1, 'a')");
        judge.onShardOf("person", 4).update("insert into person (id, mail) values (4, 'a')");
        ServerConnection gateway = judge.gateway();
        gateway.update("set foreign_key_checks = 0");
        gateway.update("insert into post (id, person_id) values (1, 9), (4, 9)");
        gateway.update("set foreign_key_checks = 1");
        assertThat(gateway.update("update person set team = 1").affectedRows()).isEqualTo(2);
        assertThat(gateway.update("update person set mail = concat(mail, id)").affectedRows())
                .isEqualTo(2);
        assertThat(gateway.update("update post set person_id = id").affectedRows())
                .isEqualTo(2);
        judge.assertKeysHold();
    }

    @Test
    void aGeneratedIdIsSoughtOnNoOtherShard() {
        ServerConnection gateway = judge.gateway();
        gateway.update("create table t (n int auto_increment primary key, id int, unique key (id, n))");
        try {
            assertThat(gateway.query("vexplain /*vt+ EXECUTE_DML_QUERIES */ queries insert into t (id) values (1)"))
                    .hasSize(1);
        } finally {
            gateway.update("drop table t");
        }
    }

    @Test
    void aSequenceFillsIdsFromReservedBlocks() {
        ServerConnection gateway = judge.gateway();
        assertThatThrownBy(() -> gateway.update("insert into ticket (title) values ('a')"))
                .hasMessageContaining("needs one row");
        gateway.update("insert into ticket_seq values (0, 1, 3)");
        judge.assertSame("insert into ticket (title) values ('a'), ('b')");
        judge.assertSame("insert into ticket values (null, 'c'), (0, 'd'), (default, 'e'), (nullif(1, 1), 'f')");
        judge.assertSame("insert into ticket (title) select 'g'");
        judge.assertSame("select last_insert_id()");
        judge.assertSame(
                "insert into ticket values (1, 'x') on duplicate key update id = last_insert_id(id), title = 'h'");
        judge.assertSame("select last_insert_id()");
        judge.assertSameTables("filling ids");
        assertThat(WriteJudge.text(gateway.query("select next_id from ticket_seq")))
                .containsExactly("10");
        assertThat(WriteJudge.text(gateway.query("select next 5 values from ticket_seq")))
                .containsExactly("8");

        gateway.update("begin");
        assertThat(gateway.update("insert into ticket () values ()").lastInsertId())
                .isEqualTo(13);
        gateway.update("rollback");
        assertThat(gateway.update("insert into ticket () values ()").lastInsertId())
                .isEqualTo(14);
        gateway.update("update ticket_seq set next_id = 100");
        assertThat(gateway.update("insert into ticket () values ()").lastInsertId())
                .isEqualTo(100);
        gateway.update("set auto_increment_increment = 10, auto_increment_offset = 3");
        gateway.update("insert into ticket () values (), ()");
        gateway.update("set auto_increment_increment = default, auto_increment_offset = default");
        assertThat(WriteJudge.text(gateway.query("select id from ticket where id > 100")))
                .containsExactly("103", "113");
    }

    @Test
    void aSequencePassesEveryIdThatItsTableHas() {
        ServerConnection gateway = judge.gateway();
        String insert = "insert into ticket () values ()";
        judge.assertSame("truncate table ticket");
        // A dump brings the rows first, and a sequence that may be behind them.
        judge.assertSame("insert into ticket values (1, 'a'), (4, 'b')");
        gateway.update("insert into ticket_seq values (0, 1, 10)");
        judge.assertSame(insert);
        judge.assertSame("insert into ticket values (7, 'near')");
        judge.assertSame(insert);
        judge.assertSame("insert into ticket values (null, 'c'), (500, 'far'), (null, 'd')");
        judge.assertSameTables("explicit ids");
        Map<String, Integer> highest = new LinkedHashMap<>();
        highest.put("update ticket set id = id + 100 where id = 500", 600);
        highest.put("insert into ticket values (600, 'e') on duplicate key update id = 700", 700);
        highest.put("insert into ticket values (8e2, 'f')", 800);
        highest.put("update ticket_seq set next_id = 3", 801);
        highest.forEach((sql, id) -> {
            gateway.update(sql);
            assertThat(gateway.update(insert).lastInsertId()).as(sql).isEqualTo(id + 1);
        });
        try (ServerConnection shard = judge.connect(JudgedCluster.KEYSPACE + "[ff]")) {
            shard.update("begin");
            shard.update("insert into ticket values (900, 'direct')");
            assertThat(gateway.update(insert).lastInsertId()).isEqualTo(901);
        }
        judge.assertSame("truncate table ticket");
    }

    @Test
    void aLookupTableNeverLacksEntries() {
        ServerConnection gateway = judge.gateway();
        String create = "create table invoice_number (number int primary key, account_id bigint unsigned not null)";
        judge.assertSame(
                "insert into doc (id, body, tag) values (1, '<name>ann</name>', 7), (4, '<name>bob</name>', 7)");
        for (String sql : List.of(
                "truncate table doc_name",
                "delete from doc_tag",
                "delete from doc_name where name = 'ann'",
                "update doc_name set keyspace_id = x'ff'",
                "replace into doc_name values ('bob', x'00')")) {
            gateway.update(sql);
            judge.assertSound(sql);
        }
        // As a dump does it.
        gateway.update("drop table invoice_number");
        judge.assertSame("set foreign_key_checks = 0");
        judge.assertSame("insert into invoice values (1, 200, 0), (4, 201, 0)");
        judge.assertSame("insert /* error 1062 */ into invoice values (4, 200, 0)");
        gateway.update(create);
        judge.assertInvoiceNumbersExact(create);
        gateway.update("insert into invoice_number values (200, 1), (201, 4)");
        judge.assertSame("set foreign_key_checks = 1");
        judge.assertSame("insert /* error 1062 */ into invoice values (4, 200, 0)");
        judge.assertInvoiceNumbersExact("the dump");

        gateway.update("drop table invoice_number");
        assertThatThrownBy(() -> gateway.update(create.replace("account_id", "other")))
                .hasMessageContaining("account_id");
        assertThat(gateway.query("show tables like 'invoice_number'")).isEmpty();
        gateway.update(create);
        judge.assertSame("select * from invoice where number = 201");
    }

    @Test
    void aNewColumnHasOneValueOnEveryCopy() {
        ServerConnection gateway = judge.gateway();
        String random = "alter table rate add token char(36) default (uuid())";
        gateway.update("insert into rate values (1, 1)");
        gateway.update("alter table rate add since datetime(6) default current_timestamp(6)");
        judge.assertSound("a default that reads the clock");
        gateway.update("alter table rate drop since");
        assertThatThrownBy(() -> gateway.update(random))
                .hasMessageContaining("each copy would give its rows other values");
        gateway.update("set ddl_strategy = 'vitess'");
        assertThatThrownBy(() -> gateway.update("alter table rate add since datetime(6) default now(6)"))
                .hasMessageContaining("each copy");
        gateway.update("set ddl_strategy = 'direct'");
        gateway.update("alter table rate add token char(36)");
        gateway.update("update rate set token = uuid()");
        gateway.update("alter table rate modify token char(36) default (uuid())");
        gateway.update("insert into rate (id) values (2)");
        judge.assertSound("a random default");
        gateway.update("alter table rate drop token");
    }

    @Test
    void reversibleVindexesFillTheirColumns() {
        ServerConnection gateway = judge.gateway();
        gateway.update("create table entry (id bigint primary key, ksid varbinary(8), twin bigint not null)");
        gateway.update("insert into entry (id) values (1), (2 + 2)");
        gateway.update("insert into entry values (-1, null, null), (2, x'06e7ea22ce92708f', 2)");
        assertThat(WriteJudge.text(gateway.query("select id, hex(ksid), twin from entry")))
                .containsExactly(
                        "-1|355550B2150E2451|-1",
                        "1|166B40B44ABA4BD6|1",
                        "2|06E7EA22CE92708F|2",
                        "4|D2FD8867D50D2DFE|4");
        gateway.update("drop table entry");
    }

    @Test
    void aRowWithNoShardIsRefusedByName() {
        assertThatThrownBy(() -> judge.gateway().update("insert into payment values (999, 1)"))
                .hasMessage(
                        "The vindex by_number maps number = '999' to no shard, so judged.payment cannot hold this row");
    }

    @Test
    void writesLargerThanOneBatchMatchOneServer() {
        judge.assertSame(IntStream.range(0, 1200)
                .mapToObj(id -> "(%d, '<name>n%d</name>', %d)".formatted(id, id, id % 7))
                .collect(Collectors.joining(", ", "insert into doc (id, body, tag) values ", "")));
        judge.assertSame("update doc set id = id + 1 order by id desc");
        judge.assertSame("insert into account (id) select id from doc");
        judge.assertSame("update /* error 1062 */ account set id = if(id = 1200, 1100 + 2000, id + 2000) order by id");
        judge.assertSame("delete from doc where tag > 0");
        judge.assertSameTables("large writes");
        judge.assertSound("large writes");
    }

    @Test
    void racingSessionsGetDistinctIdsAndOneWinsEachName() throws Exception {
        judge.gateway().update("create table t (n int auto_increment, id int, primary key (n))");
        List<Callable<Integer>> sessions = IntStream.range(0, 4)
                .<Callable<Integer>>mapToObj(session -> () -> race(session))
                .toList();
        int wins = 0;
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<Integer> result : threads.invokeAll(sessions)) {
                wins += result.get();
            }
        }
        assertThat(WriteJudge.text(judge.gateway().query("select count(distinct n) from t")))
                .containsExactly("100");
        judge.gateway().update("drop table t");
        assertThat(wins).isEqualTo(25);
        assertThat(WriteJudge.text(judge.gateway().query("select count(*), count(distinct name) from doc")))
                .containsExactly("25|25");
        judge.assertSound("the race");
    }

    private static int race(int session) {
        int wins = 0;
        try (ServerConnection connection = judge.connect(JudgedCluster.KEYSPACE)) {
            for (int i = 0; i < 25; i++) {
                int id = session * 100 + i;
                connection.update("insert into t (id) values (" + id + ")");
                wins += claims(connection, id, "n" + i) ? 1 : 0;
            }
        }
        return wins;
    }

    /** InnoDB may pick a deadlock victim among sessions that wait for a row which is then rolled back. */
    private static boolean claims(ServerConnection connection, int id, String name) {
        while (true) {
            try {
                connection.update("insert into doc (id, body) values (%d, '<name>%s</name>')".formatted(id, name));
                return true;
            } catch (SqlError e) {
                assertThat(e.code()).as(e.getMessage()).isIn(1062, 1213);
                if (e.code() == 1062) {
                    return false;
                }
            }
        }
    }
}
