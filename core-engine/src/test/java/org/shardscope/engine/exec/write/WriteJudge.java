package org.shardscope.engine.exec.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.testing.JudgedCluster;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** Sends each statement to a cluster and to one server, and expects the same replies and the same rows afterwards. */
final class WriteJudge implements AutoCloseable {
    /** The tables that both have alike, with their sharding keys. */
    private static final Map<String, String> SHARDED = Splitter.on(' ')
            .withKeyValueSeparator('.')
            .split("account.id item.account_id heap.a word.w doc.id invoice.account_id ticket.id"
                    + " person.id post.id vote.post_id badge.code tree.id queue.id");

    private static final List<String> REFERENCES = List.of("rate", "grade");
    private static final List<String> OTHERS = List.of("payment", "rate", "grade", "setting");
    private static final Set<String> BAD_ROW =
            Set.of("error 1048", "error 1062", "error 1264", "error 1406", "error 1451", "error 1452", "error 1761");

    private final JudgedCluster cluster;
    private final Keyspace keyspace;
    private final ServerConnection gateway;
    private final ServerConnection judge;
    private final Map<ShardId, ServerConnection> shards = new LinkedHashMap<>();

    WriteJudge(Path folder) throws IOException, SQLException {
        String vschema = JudgedCluster.resource("writes/vschema.json");
        cluster = JudgedCluster.start(folder, vschema);
        gateway = connect(JudgedCluster.KEYSPACE);
        judge = ServerConnection.open(cluster.judgeAddress());
        judge.update("set names utf8mb4");
        List<String> names = cluster.cluster().endpoints().tablets().stream()
                .map(tablet -> tablet.shard().name())
                .toList();
        keyspace = new Keyspace(JudgedCluster.KEYSPACE, VSchema.parse(vschema), names, null);
        keyspace.shards().forEach(shard -> shards.put(shard, connect(shard.keyspace() + ":" + shard.name())));
        JudgedCluster.statements("writes/schema.sql").forEach(cluster::setUp);
    }

    ServerConnection connect(String database) {
        Endpoints.Login login = cluster.cluster().endpoints().mysql();
        ServerConnection connection = ServerConnection.open(
                new ServerAddress(login.host(), login.port(), login.user(), login.password(), database));
        connection.update("set names utf8mb4");
        return connection;
    }

    ServerConnection gateway() {
        return gateway;
    }

    /** A connection that goes round the engine's checks, as a released cluster's writes did. */
    ServerConnection onShardOf(String table, int key) {
        return shards.get(keyspace.shardFor(id(table, Integer.toString(key))));
    }

    /** Whether a session waits for a row lock on any shard. */
    boolean hasWaiter() {
        return shards.values().stream()
                .anyMatch(shard -> !"0"
                        .equals(shard.query("show global status like 'Innodb_row_lock_current_waits'")
                                .getFirst()
                                .text(1)));
    }

    /** Whether a session waits for one of the gateway's table locks. */
    boolean hasTableWaiter() {
        return !cluster.cluster()
                .topology()
                .gateway()
                .sessions()
                .tableLockWaits()
                .isEmpty();
    }

    void empty() {
        cluster.setUp("set foreign_key_checks = 0");
        Stream.of(SHARDED.keySet(), OTHERS, List.of("doc_name", "doc_tag", "invoice_number", "ticket_seq"))
                .flatMap(Collection::stream)
                .forEach(table -> cluster.setUp("delete from " + table));
        cluster.setUp("set foreign_key_checks = 1");
    }

    /** Checks that both agree, and that the statement fails only if its comments say so. */
    void assertSame(String sql) {
        cluster.assertPlan(sql);
        if (sql.contains("/* refused */")) {
            assertThat(outcome(gateway, sql, new StringBuilder()))
                    .as(sql)
                    .isEqualTo("error " + ErrorCode.NOT_SUPPORTED.number());
        } else {
            JudgedCluster.assertDeclared(sql, assertAgree(sql));
        }
    }

    /** Compares rows, or else counts, info text and id, or else the error. Returns the error's code, or 0. */
    int assertAgree(String sql) {
        StringBuilder errors = new StringBuilder();
        String expected = outcome(judge, sql, errors);
        String actual = outcome(gateway, sql, errors);
        // Where several rows of an update are bad, shards may come to another one first.
        boolean bothBad = sql.contains("/* any bad row */") && BAD_ROW.containsAll(List.of(expected, actual));
        assertThat(bothBad ? expected : actual).as("%s%s", sql, errors).isEqualTo(expected);
        return errors.isEmpty() ? 0 : Integer.parseInt(expected.substring("error ".length()));
    }

    private String outcome(ServerConnection connection, String sql, StringBuilder errors) {
        try {
            return switch (connection.execute(sql)) {
                case Ok ok -> sql.matches("(?s)(insert|replace|update|delete) .*") ? describe(ok, sql) : "done";
                case RowStream rows -> text(rows.toList()).toString();
            };
        } catch (SqlError e) {
            errors.append('\n').append(e.getMessage());
            return "error " + e.code();
        }
    }

    /** MariaDB leaves out the counts where its optimizer sees that no row can match. */
    private String describe(Ok ok, String sql) {
        String text = ok.toString().replace("Rows matched: 0  Changed: 0  Warnings: 0", "");
        // Each MySQL shard warns that VALUES() is deprecated.
        boolean mySqlWarns =
                !cluster.isMariaDb() && (sql.contains("on duplicate key") || sql.contains("/* MySQL may warn */"));
        return !mySqlWarns && !sql.contains("/* any warnings */") ? text : text.replaceAll("arnings(=|: )\\d+", "");
    }

    void assertSameTables(String after) {
        for (String table :
                Stream.concat(SHARDED.keySet().stream(), OTHERS.stream()).toList()) {
            String sql = "select * from " + table;
            assertThat(text(gateway.query(sql))).as("%s after %s", table, after).isEqualTo(text(judge.query(sql)));
        }
    }

    /** Each row is on its own shard, each shard has the whole reference table, and each lookup table is exact. */
    void assertSound(String after) {
        shards.forEach((shard, connection) -> {
            SHARDED.forEach((table, key) -> connection
                    .query("select " + key + " from " + table)
                    .forEach(row -> assertThat(keyspace.shardFor(id(table, row.text(0))))
                            .as("the shard of %s %s after %s", table, row.text(0), after)
                            .isEqualTo(shard)));
            REFERENCES.forEach(table -> assertThat(text(connection.query("select * from " + table)))
                    .as(after)
                    .isEqualTo(text(gateway.query("select * from " + table))));
        });
        for (String column : List.of("name", "tag")) {
            List<String> wanted =
                    gateway.query("select %s, id from doc where %s is not null".formatted(column, column)).stream()
                            .map(row -> row.text(0) + "|" + id("doc", row.text(1)))
                            .sorted()
                            .toList();
            assertThat(text(gateway.query("select %s, lower(hex(keyspace_id)) from doc_%s".formatted(column, column))))
                    .as("doc_%s after %s", column, after)
                    .isEqualTo(wanted);
        }
    }

    /** No key has a duplicate or an orphan. */
    void assertKeysHold() {
        for (String sql : List.of(
                "select mail from person where mail is not null group by mail having count(*) > 1",
                "select code from person where code + team is not null group by code, team having count(*) > 1",
                "select left(bio, 1) b from person where bio is not null group by b having count(*) > 1",
                "select id from badge group by id having count(*) > 1",
                "select id from post where person_id not in (select id from person) and person_id is not null",
                "select id from post where mail not in (select mail from person where mail is not null) and mail is not null",
                "select voter from vote where post_id not in (select id from post) or voter not in (select id from person)",
                "select b.id from badge b left join person p using (code, team) where p.id is null and b.code + b.team is not null",
                "select id from badge where grade_id not in (select id from grade) and grade_id is not null",
                "select id from tree where parent not in (select id from tree)",
                "select id from queue where parent not in (select id from queue)")) {
            assertThat(text(gateway.query(sql))).as(sql).isEmpty();
        }
    }

    /** Apart from {@link #assertSound}, since a TRUNCATE leaves entries behind. */
    void assertInvoiceNumbersExact(String after) {
        assertThat(text(gateway.query("select * from invoice_number")))
                .as(after)
                .isEqualTo(text(gateway.query("select number, account_id from invoice")));
    }

    private KeyspaceId id(String table, String key) {
        VindexValue value = key == null
                ? VindexValue.NULL
                : table.equals("word") ? VindexValue.ofText(key) : VindexValue.ofInteger(key);
        return ((ComputedVindex) keyspace.findTable(table).primaryVindex().vindex()).map(List.of(value));
    }

    static List<String> text(List<Row> rows) {
        return rows.stream()
                .map(row -> IntStream.range(0, row.size()).mapToObj(row::text).collect(Collectors.joining("|")))
                .sorted()
                .toList();
    }

    @Override
    public void close() throws SQLException {
        shards.values().forEach(ServerConnection::close);
        gateway.close();
        judge.close();
        cluster.close();
    }
}
