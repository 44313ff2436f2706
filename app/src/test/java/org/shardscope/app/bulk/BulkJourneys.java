package org.shardscope.app.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.actions.Stopped;
import org.shardscope.app.bulk.load.Doubt;
import org.shardscope.app.bulk.load.FileImport;
import org.shardscope.app.bulk.load.ImportOptions;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.EveryType;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.rows.RowWriter;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.JobControl;
import org.shardscope.client.topology.Shard;

/** What must hold on a plain server, on the local cluster and on Vitess alike. */
abstract class BulkJourneys {
    private static final String BY_ID = """
            {"vindexes": {"bulk_hash": {"type": "xxhash"}},
             "tables": {"%s": {"column_vindexes": [{"column": "id", "name": "bulk_hash"}]}}}""";
    private static final int ACCOUNTS = 300;

    @TempDir
    Path folder;

    abstract ClusterConnection connection();

    abstract String keyspace();

    ClusterClient client() {
        return connection().client();
    }

    String load(String table, Path file, ImportOptions options) throws ClusterException, Stopped {
        return new FileImport(client(), keyspace(), table, file)
                .run(options, new JobControl(), _ -> {}, check -> check.obstacles(Doubt::option));
    }

    Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    /** Its key starts with an ENUM, its sharding key is latin1 text outside that key, and it owns a lookup vindex. */
    ScratchTables accounts() throws Exception {
        ScratchTables tables = new ScratchTables(client(), keyspace(), "bulk_account", "bulk_by_email");
        tables.run(
                "CREATE TABLE bulk_account (kind ENUM('z', 'a') NOT NULL, id INT NOT NULL, owner VARCHAR(20) CHARACTER SET latin1 NOT NULL,"
                        + " email VARCHAR(40), balance INT NOT NULL DEFAULT 0, seen DATETIME(6), PRIMARY KEY (kind, id))",
                "CREATE TABLE bulk_by_email (email VARCHAR(40) PRIMARY KEY, keyspace_id VARBINARY(16))");
        tables.shard("""
                {"vindexes": {"bulk_hash": {"type": "xxhash"}, "bulk_text": {"type": "unicode_loose_xxhash"},
                              "bulk_email": {"type": "consistent_lookup_unique", "owner": "bulk_account",
                                 "params": {"table": "%s.bulk_by_email", "from": "email", "to": "keyspace_id", "ignore_nulls": "true"}}},
                 "tables": {"bulk_by_email": {"column_vindexes": [{"column": "email", "name": "bulk_text"}]},
                            "bulk_account": {"column_vindexes": [{"column": "owner", "name": "bulk_hash"}, {"column": "email", "name": "bulk_email"}]}}}""".formatted(keyspace()));
        String rows = IntStream.range(0, ACCOUNTS)
                .mapToObj(id -> "%s,%d,Zoë\\%d,%d-%d@example.com\n"
                        .formatted(id % 3 == 0 ? "a" : "z", id, id % 40, id % 40, id))
                .collect(joining("", "kind,id,owner,email\n", ""));
        assertThat(load("bulk_account", file("accounts.csv", rows), ImportOptions.USUAL))
                .startsWith("300 rows loaded");
        return tables;
    }

    String change(String sql, int rows) throws ClusterException, Stopped {
        return ChunkedChange.plan(client(), keyspace(), sql).run(rows, new JobControl(), _ -> {});
    }

    @Test
    void everyTypeComesBackFromAnExportByteForByte() throws Exception {
        try (ScratchTables tables = new ScratchTables(client(), keyspace(), "bulk_types")) {
            EveryType.create(tables.session(), "bulk_types");
            tables.shard(BY_ID.formatted("bulk_types"));
            EveryType.fill(tables.session(), "bulk_types");
            EveryType.addDigits(tables.session(), "bulk_types");
            List<List<String>> before = EveryType.bytes(tables.session(), "bulk_types");
            for (Format format : List.of(Format.EXACT_CSV, Format.JSON, Format.CSV)) {
                Path file = export("SELECT * FROM bulk_types", format);
                tables.run("DELETE FROM bulk_types");
                ImportOptions options = format == Format.CSV
                        ? new ImportOptions(UTF_8, Map.of(), Map.of(Doubt.APOSTROPHES, false), 0)
                        : ImportOptions.USUAL;
                try {
                    assertThat(load("bulk_types", file, options))
                            .startsWith("4 rows loaded")
                            .endsWith("twice is left out, as the server computes it.");
                } catch (Stopped e) {
                    throw new AssertionError(e.wholeText(), e);
                }
                List<List<String>> after = EveryType.bytes(tables.session(), "bulk_types");
                for (int row = 0; row < EveryType.ROWS; row++) {
                    assertThat(after.get(row)).as("%s, row %d", format, row).containsExactlyElementsOf(before.get(row));
                }
            }
        }
    }

    Path export(String query, Format format) throws Exception {
        List<ResultColumn> columns = new ArrayList<>();
        List<byte[][]> rows = new ArrayList<>();
        EveryType.read(connection(), keyspace(), query, new ResultSink() {
            @Override
            public void columns(List<ResultColumn> given) {
                columns.addAll(given);
            }

            @Override
            public void row(byte[][] values) {
                rows.add(values);
            }
        });
        StringWriter text = new StringWriter();
        RowWriter writer = format.open(text, columns, (_, _) -> Set.of());
        for (byte[][] row : rows) {
            writer.row(row);
        }
        writer.finish();
        return file("export." + format.extension(), text.toString());
    }

    @Test
    void aRowThatTheServerRefusesIsNamedAndAllBeforeItAreLoaded() throws Exception {
        try (ScratchTables tables = new ScratchTables(client(), keyspace(), "bulk_plain")) {
            tables.run("CREATE TABLE bulk_plain (id INT PRIMARY KEY, note TEXT)");
            tables.shard(BY_ID.formatted("bulk_plain"));
            Path file = file(
                    "plain.csv",
                    IntStream.rangeClosed(1, 5_500)
                            .mapToObj(row -> (row == 5_100 ? 7 : row) + (row == 1 ? ",\"two\nlines\"\n" : ",x\n"))
                            .collect(joining("", "id,note\n", "")));

            assertThatThrownBy(() -> load("bulk_plain", file, ImportOptions.USUAL))
                    .hasMessage(
                            "Line 5102 was not loaded: error 1062. The 5,099 rows before that are loaded. To go on, skip the first 5099.");
            assertThat(tables.value("SELECT COUNT(*) FROM bulk_plain")).isEqualTo("5099");
            assertThat(load("bulk_plain", file, new ImportOptions(UTF_8, Map.of(), Map.of(), 5_100)))
                    .startsWith("400 rows loaded");
            assertThat(tables.value("SELECT COUNT(*) FROM bulk_plain")).isEqualTo("5499");
        }
    }

    @Test
    void chunksTouchEachRowOnceAndKeepTheLookups() throws Exception {
        try (ScratchTables tables = accounts()) {
            ChunkedChange raise = ChunkedChange.plan(
                    client(),
                    keyspace(),
                    "UPDATE bulk_account a SET balance = balance + 1, seen = NOW(6) WHERE a.id % 2 = 0 OR kind = 'a'");
            JobControl first = new JobControl();
            try (SqlSession blocker = client().openSession(keyspace())) {
                // The lock holds the job in its middle, so that it is stopped there.
                blocker.execute("BEGIN", 0);
                blocker.execute("SELECT id FROM bulk_account WHERE kind = 'a' AND id = 150 FOR UPDATE", 0);
                CompletableFuture<Throwable> stopped = CompletableFuture.supplyAsync(
                        () -> Assertions.catchThrowable(() -> raise.run(7, first, _ -> {})));
                await().atMost(Duration.ofMinutes(1)).until(raise::isPartlyDone);
                first.cancel();
                blocker.execute("ROLLBACK", 0);
                assertThat(stopped.join())
                        .isInstanceOf(Stopped.class)
                        .hasMessageMatching("It was stopped. %s rows? changed.*"
                                .formatted(tables.value("SELECT SUM(balance) FROM bulk_account")));
            }
            assertThat(raise.isPartlyDone()).isTrue();
            assertThat(raise.run(23, new JobControl(), _ -> {})).isEqualTo("200 rows changed.");
            assertThat(tables.session()
                            .query("SELECT SUM(balance), MAX(balance), COUNT(DISTINCT seen) FROM bulk_account")
                            .rows())
                    .containsExactly(List.of("200", "1", "1"));

            assertThat(change("UPDATE bulk_account SET email = 'new@example.com' WHERE kind = 'z' AND id = 4", 50))
                    .isEqualTo("1 row changed.");
            assertThat(tables.value("SELECT id FROM bulk_account WHERE email = 'new@example.com'"))
                    .isEqualTo("4");
            assertThat(change("DELETE FROM bulk_account WHERE balance = 0", 50)).isEqualTo("100 rows deleted.");
            assertThat(tables.value("SELECT COUNT(*) FROM bulk_account")).isEqualTo("200");
            if (client().capabilities().sharded()) {
                assertThat(tables.session()
                                .query("SELECT email FROM bulk_by_email")
                                .column(0))
                        .containsExactlyInAnyOrderElementsOf(tables.session()
                                .query("SELECT email FROM bulk_account")
                                .column(0));
                assertThat(change(
                                "UPDATE bulk_account SET balance = 5 WHERE email IN (SELECT email FROM bulk_by_email WHERE email LIKE '1-%')",
                                50))
                        .isEqualTo(Words.count(
                                        Long.parseLong(tables.value(
                                                "SELECT COUNT(*) FROM bulk_by_email WHERE email LIKE '1-%'")),
                                        "row")
                                + " changed.");
                assertThatThrownBy(() -> change("UPDATE bulk_account SET owner = 'x'", 50))
                        .hasMessageContaining("it is the sharding key");
                assertThatThrownBy(() -> ChunkedChange.plan(
                                client(), keyspace() + ":-80", "DELETE FROM " + keyspace() + ".bulk_account"))
                        .hasMessageContaining("Name a whole keyspace");
                aMisplacedRowStopsIt(tables);
            }
        }
    }

    private void aMisplacedRowStopsIt(ScratchTables tables) throws Exception {
        for (Shard shard : connection()
                .topology()
                .read()
                .keyspace(keyspace())
                .orElseThrow()
                .servingShards()) {
            try (SqlSession direct = client().openSession(keyspace() + ":" + shard.name())) {
                direct.execute("INSERT INTO bulk_account (kind, id, owner) VALUES ('z', -1, 'everywhere')", 0);
            }
        }
        assertThatThrownBy(() -> change("UPDATE bulk_account SET balance = balance + 100", 50))
                .hasMessageContaining("holds a row whose sharding key does not lead there");
        assertThat(Integer.parseInt(tables.value("SELECT MAX(balance) FROM bulk_account")))
                .isLessThan(200);
    }
}
