package org.shardscope.engine.learner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.tablet.Eventually.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.columnar.ColumnStore;
import org.shardscope.engine.testing.LearnerCluster;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** Learners of a real cluster. SHARDSCOPE_ROUNDS lengthens the runs under load. */
@Timeout(3600)
final class LearnerTest {
    private static final int ROUNDS = Integer.parseInt(System.getenv().getOrDefault("SHARDSCOPE_ROUNDS", "50"));
    private static final String COLUMN = "select /*vt+ STORE=column */ ";
    private static final String ROW = "select /*vt+ STORE=row */ ";
    private static final String VSCHEMA = """
            {"sharded": true, "vindexes": {"hash": {"type": "hash"}}, "tables": {%s}}""".formatted(Stream.of(
                    "account", "counter", "shape", "big", "fact", "parent", "child", "sheet", "churn", "worn")
            .map(table -> "\"" + table + "\": {\"column_vindexes\": [{\"column\": \"id\", \"name\": \"hash\"}]}")
            .collect(Collectors.joining(", ")));

    private static LearnerCluster cluster;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        cluster = new LearnerCluster(folder, VSCHEMA, 0);
        cluster.run(
                "create table account (id int primary key, balance decimal(12, 2) not null)",
                "insert into account values " + rows(50, id -> id + ", 100"));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static String rows(int count, IntFunction<String> row) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> "(" + row.apply(id) + ")")
                .collect(Collectors.joining(", "));
    }

    private static void assertStoresAgree(String query) {
        assertThat(cluster.rows(COLUMN + query)).containsExactlyInAnyOrderElementsOf(cluster.rows(ROW + query));
    }

    /** Runs {@code work} while two clients move money between accounts, mostly across shards. */
    private static void duringTransfers(Runnable work) throws Exception {
        AtomicBoolean done = new AtomicBoolean();
        try (ExecutorService clients = Executors.newCachedThreadPool()) {
            List<Future<Integer>> made = Stream.of(1, 2)
                    .map(seed -> clients.submit(transfers(new Random(seed), done)))
                    .toList();
            try {
                work.run();
            } finally {
                done.set(true);
            }
            for (Future<Integer> client : made) {
                assertThat(client.get()).isPositive();
            }
        }
    }

    private static Callable<Integer> transfers(Random random, AtomicBoolean done) {
        return () -> {
            int made = 0;
            try (ServerConnection client = cluster.connect()) {
                do {
                    int from = 1 + random.nextInt(25);
                    client.update("begin");
                    client.update("update account set balance = balance - 1.25 where id = " + from);
                    client.update(
                            "update account set balance = balance + 1.25 where id = " + (26 + random.nextInt(25)));
                    client.update(random.nextInt(10) == 0 ? "rollback" : "commit");
                    made++;
                } while (!done.get());
            }
            return made;
        };
    }

    @Test
    void aReadSeesTheWriteBeforeItAndNoHalfTransfer() throws Exception {
        cluster.run(
                "create table counter (id int primary key, n int not null)",
                "insert into counter values " + rows(8, id -> id + ", 0"));
        duringTransfers(() -> {
            for (int round = 1; round <= ROUNDS; round++) {
                cluster.run("update counter set n = n + 1 where id = " + (1 + round % 8));
                assertThat(cluster.rows(COLUMN + "(select sum(n) from counter), sum(balance) from account"))
                        .containsExactly(round + "|5000.00");
            }
        });
        assertStoresAgree("* from account");
    }

    @Test
    void aReadHasTheNetEffectOfChangesThatAreNotMergedYet() {
        cluster.run("create table churn (id int, name varchar(9), n int, note longtext, primary key (id, name))");
        Random random = new Random(1);
        List<String> changes = List.of(
                "replace into churn values (%1$s, '%2$s', %3$s, null)",
                "insert ignore into churn values (%1$s, '%2$s', null, 'é'), (%3$s, 'b', 1, '')",
                "update ignore churn set name = '%2$s' where id = %1$s",
                "update churn set n = n + %3$s where name = '%2$s'",
                "delete from churn where id = %1$s and name = '%2$s'");
        for (int round = 0; round < ROUNDS; round++) {
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                cluster.run(changes.get(random.nextInt(changes.size()))
                        .formatted(
                                random.nextInt(5),
                                List.of("a", "A", "a ", "b").get(random.nextInt(4)),
                                random.nextInt(5)));
            }
            assertStoresAgree(
                    round % 2 == 0 ? "* from churn" : "a.id, a.name, b.n from churn a join churn b on a.name = b.name");
        }
        // Too much for a reader to decode, so it waits for the merge.
        cluster.run("replace into churn values (1, 'a', 7, repeat('x', 5000000))");
        assertStoresAgree("id, n, char_length(note) from churn");
    }

    @Test
    void followsChangesOfSchemaWhileRowsChange() throws Exception {
        cluster.run(
                "create table shape (id int, name varchar(9))",
                "insert into shape values (1, 'a'), (1, 'a'), (4, 'b')");
        duringTransfers(() -> {
            for (String change : List.of(
                    "update shape set id = 7 where id = 4",
                    "alter table shape add size decimal(5, 1) not null default 1.5 first",
                    "alter table account add note varchar(9) default 'é'",
                    "delete from shape where id = 1 limit 1",
                    "alter table shape modify name varchar(9) collate utf8mb4_bin, modify size int",
                    "alter table account drop note",
                    "truncate shape",
                    "insert into shape values (3, 5, 'C')")) {
                cluster.run(change);
                assertStoresAgree("* from shape");
                assertThat(cluster.rows(COLUMN + "sum(balance), count(*) from account"))
                        .containsExactly("5000.00|50");
            }
        });
        assertStoresAgree("* from account");
    }

    @Test
    void resumesFromItsStoredPosition() {
        assertStoresAgree("* from account");
        cluster.run("update account set balance = balance + if(id % 2, 1, -1)");
        cluster.restart();
        cluster.run("update account set balance = balance + if(id % 2, 2, -2)");
        assertStoresAgree("* from account");

        cluster.topology().shards().getFirst().primary().server().kill();
        eventually(() -> cluster.run("update account set balance = balance"));
        cluster.run("update account set balance = balance + if(id % 2, 3, -3)");
        assertStoresAgree("* from account");
    }

    /** A damaged header keeps the store from opening. A damaged block of rows shows only when a query reads it. */
    @ParameterizedTest
    @ValueSource(strings = {"DUCK", "worn-outworn-outworn-out"})
    void aDamagedStoreIsCopiedAfresh(String bytes) {
        String query = "count(*), sum(char_length(note)), sum(note like 'x%') from worn";
        cluster.run(
                "drop table if exists worn",
                "create table worn (id int primary key, note longtext)",
                "insert into worn values " + rows(8, id -> id + ", repeat('worn-out', 100000)"));
        eventually(() -> assertStoresAgree(query));
        cluster.restart(folder -> {
            Path file = folder.resolve("columns-1.duckdb");
            String content = Files.readString(file, ISO_8859_1);
            assertThat(content.contains(bytes)).isTrue();
            Files.writeString(file, content.replace(bytes, "x".repeat(bytes.length())), ISO_8859_1);
        });
        assertStoresAgree("count(*) from account");
        assertStoresAgree(query);
    }

    /** With a folder in the place of the store's log, no commit can be written, as on a full disk. */
    @Test
    void goesOnAfterItsDiskHasFailed() {
        assertStoresAgree("* from account");
        cluster.restart(folder -> Files.createDirectories(folder.resolve("columns-1.duckdb.wal/taken")));
        cluster.run("update account set balance = balance + if(id % 2, 1, -1)");
        assertStoresAgree("* from account");
    }

    @Test
    void choosesTheStoreOfEachTableByCost() {
        cluster.run(
                "create table big (id int primary key, k int not null, day int not null, key (k))",
                "insert into big values " + rows(1000, id -> id + ", " + id + ", " + id % 50));
        for (int size = 1000; size < 64_000; size *= 2) {
            cluster.run("insert into big select id + %1$s, k + %1$s, day from big".formatted(size));
        }
        cluster.run(
                "create table fact (id int primary key, day int not null)",
                "insert into fact values (1, 7), (2, 8), (4, 9)",
                "analyze table big, fact");
        assertStoresAgree("count(*) from big");

        assertThat(cluster.plan("select day, count(*) from big group by day"))
                .contains("\"ColumnStore\"", "RowCost", "ColumnCost");
        assertThat(cluster.rows("vexplain trace select sum(k) from big").getFirst())
                .contains("WaitNs");
        for (String rowStore : List.of(
                "* from big where id = 5",
                "sum(day) from big where k between 5 and 9",
                "count(*) from fact",
                "day, stddev(k) from big group by day")) {
            assertThat(cluster.plan("select " + rowStore)).doesNotContain("ColumnStore");
        }

        String join = "f.id, sum(b.k) from fact f join big b on b.day = f.day group by f.id";
        try {
            cluster.topology().learners().set(LearnerCluster.KEYSPACE, Set.of("big", "account"));
            eventually(() -> assertThat(cluster.plan("select " + join))
                    .contains("\"Mixed\"", "fact from the row store", "big from the column store"));
            assertThat(cluster.rows("select " + join)).containsExactlyInAnyOrderElementsOf(cluster.rows(ROW + join));
            assertMixedReadsAreOneSnapshot();
        } finally {
            cluster.topology().learners().set(LearnerCluster.KEYSPACE, Set.of());
        }
    }

    /** A writer keeps {@code fact.day} and the day of one row of {@code big} the same. */
    private static void assertMixedReadsAreOneSnapshot() {
        String query = "select count(*) from fact f join big b on b.day = f.day where f.id = 1";
        Runnable move = () -> cluster.run(
                "begin",
                "update fact set day = day + 100 where id = 1",
                "update big set day = day + 100 where id = 7",
                "commit");
        move.run();
        assertThat(cluster.plan(query)).contains("\"Mixed\"");
        CompletableFuture<Void> writer = CompletableFuture.runAsync(
                () -> IntStream.range(0, 60).forEach(_ -> move.run()), Thread.ofPlatform()::start);
        try (ServerConnection reader = cluster.connect()) {
            do {
                assertThat(reader.query(query).getFirst().text(0)).isEqualTo("1");
            } while (!writer.isDone());
        } finally {
            writer.join();
        }
    }

    @Test
    void reportsItsRowsAndDelay() {
        assertStoresAgree("count(*) from account");
        ShardId shard = cluster.topology().shards().getFirst().id();
        eventually(() ->
                assertThat(cluster.topology().learners().status(shard).delay()).isPresent());
        assertThat(cluster.topology().learners().status(shard).rows().get("account"))
                .isEqualTo(shardRows(shard));
    }

    private static long shardRows(ShardId shard) {
        try (ServerConnection server = ServerConnection.open(
                cluster.topology().shard(shard).primary().server().address())) {
            return Long.parseLong(server.query("select count(*) from " + shard.keyspace() + ".account")
                    .getFirst()
                    .text(0));
        }
    }

    @Test
    void aForcedReadFailsRatherThanFallBack() {
        cluster.run(
                "create table parent (id int primary key)",
                "create table child (id int primary key, foreign key (id) references parent (id) on delete cascade)");
        assertThatThrownBy(() -> cluster.rows(COLUMN + "count(*) from child"))
                .hasMessageContaining("child has a cascading foreign key");
        assertThatThrownBy(() -> cluster.run("set store = 'disk'")).hasMessageContaining("auto, row or column");
    }

    @Test
    void aTransactionThatHasWrittenReadsItsOwnRows() {
        cluster.run("set global store = 'column'");
        try (ServerConnection client = cluster.connect()) {
            assertThat(client.query("select concat(@@store, @@global.store)")
                            .getFirst()
                            .text(0))
                    .isEqualTo("columncolumn");
            assertThat(client.query("vexplain select count(*) from account")
                            .getFirst()
                            .text(0))
                    .contains("ColumnStore");
            client.update("begin");
            client.update("insert into account values (99, 0)");
            assertThat(client.query("select count(*) from account").getFirst().text(0))
                    .isEqualTo("51");
            client.update("rollback");
        } finally {
            cluster.run("set global store = default");
        }
    }

    @Test
    void aLateValueThatNeedsAServerCutsNoResultShort() {
        String many = "select a.id * 100 + b.id as x, c.id as y from account a, account b, account c";
        assertThat(cluster.rows(
                        COLUMN + "100 div y, x from (%1$s union all %1$s union all select 1, 0) d".formatted(many)))
                .size()
                .isEqualTo(250_001);
    }

    @Test
    void leavesOutColumnsWithTheStoresOwnNames() {
        cluster.run(
                "create table sheet (id int primary key, `#` int, a char(1), `a#key` int)",
                "insert into sheet values (1, 2, 'a', 3)");
        assertStoresAgree("id, a from sheet");
        assertThatThrownBy(() -> cluster.rows(COLUMN + "`#` from sheet")).hasMessageContaining("does not hold");
    }

    @Test
    void refusesAFolderThatDuckDbWouldMisread() {
        assertThat(Stream.of("a;b", "a?b", "it's #1 [100%]").map(Path::of).map(ColumnStore::canLiveIn))
                .containsExactly(false, false, true);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sum", ""})
    void killStopsAColumnQuery(String aggregate) {
        String endless = COLUMN + "/*vt+ QUERY_TIMEOUT_MS=1500 */ " + aggregate
                + "(a.id % (b.id + c.id + d.id + e.id + f.id + g.id)) from account a, account b, account c, account d, account e, account f, account g";
        assertThatThrownBy(() -> cluster.rows(endless))
                .isInstanceOfSatisfying(
                        SqlError.class, error -> assertThat(error.code()).isEqualTo(3024));
    }
}
