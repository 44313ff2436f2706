package org.shardscope.app.workbench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import org.awaitility.Awaitility;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.EveryType;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.sql.KeptRows;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;
import vschema.Vschema;

/** What the grid must do on every kind of server. Each makes its own tables, whose names start with {@link #PREFIX}. */
final class GridChecks implements AutoCloseable {
    static final String PREFIX = "grid_test_";

    private final Bench bench;
    private final GridUser user;
    private final ClusterConnection connection;
    private final String keyspace;
    private final SqlSession judge;
    private final boolean sharded;
    private final Deque<String> cleanUp = new ArrayDeque<>();

    GridChecks(Bench bench, ClusterConnection connection, String keyspace) throws SqlFailure {
        this.bench = bench;
        this.connection = connection;
        this.keyspace = keyspace;
        user = new GridUser(bench);
        judge = connection.client().openSession(keyspace);
        sharded = connection
                .topology()
                .current()
                .keyspace(keyspace)
                .filter(known -> known.servingShards().size() > 1)
                .isPresent();
    }

    private void run(String... statements) throws SqlFailure {
        for (String sql : statements) {
            judge.execute(sql.replace("§", PREFIX), 0);
        }
    }

    private List<String> column(String sql) throws SqlFailure {
        return judge.query(sql.replace("§", PREFIX)).column(0);
    }

    private void create(String table, String columns, String shardingKey) throws SqlFailure {
        run("CREATE TABLE §" + table + " " + columns);
        shard(table, shardingKey);
    }

    private void shard(String table, String column) throws SqlFailure {
        cleanUp.push("DROP TABLE §" + table);
        if (!sharded) {
            return;
        }
        if (connection.capabilities().hasVitessLimits()) {
            changeVSchema(vschema -> vschema.putVindexes(
                            PREFIX + "hash",
                            Vschema.Vindex.newBuilder().setType("xxhash").build())
                    .putTables(
                            PREFIX + table,
                            Vschema.Table.newBuilder()
                                    .addColumnVindexes(Vschema.ColumnVindex.newBuilder()
                                            .setColumn(column)
                                            .setName(PREFIX + "hash"))
                                    .build()));
            Bench.eventually("the vindex", () -> {
                try {
                    return !column("SHOW VSCHEMA VINDEXES ON §" + table).isEmpty();
                } catch (SqlFailure _) {
                    return false;
                }
            });
        } else {
            cleanUp.add("ALTER VSCHEMA ON §%s DROP VINDEX hash".formatted(table));
            run("ALTER VSCHEMA ON §%s ADD VINDEX hash(%s)".formatted(table, column));
        }
    }

    private void changeVSchema(Consumer<Vschema.Keyspace.Builder> change) {
        try {
            VSchemas vschemas = new VSchemas(connection.client());
            Vschema.Keyspace before = vschemas.get(keyspace);
            Vschema.Keyspace.Builder after = before.toBuilder();
            change.accept(after);
            vschemas.replace(keyspace, before, after.build());
        } catch (ClusterException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void close() throws SqlFailure {
        try (judge) {

            for (String sql : cleanUp) {
                run(sql);
            }
            if (sharded && connection.capabilities().hasVitessLimits()) {
                changeVSchema(vschema -> {
                    List.copyOf(vschema.getTablesMap().keySet()).stream()
                            .filter(table -> table.startsWith(PREFIX))
                            .forEach(vschema::removeTables);
                    vschema.removeVindexes(PREFIX + "hash");
                });
            }
        }
    }

    /** Types each value of the table into another row, duplicates each row, and deletes the copies. */
    void everyTypeSurvives(Path folder) throws Exception {
        String table = PREFIX + "types";
        EveryType.create(judge, table);
        shard("types", "id");
        EveryType.fill(judge, table);
        EveryType.addDigits(judge, table);
        run("INSERT INTO §types (id) VALUES (12), (13), (14)");
        List<List<String>> original = EveryType.bytes(judge, table).subList(0, EveryType.ROWS);
        // vtgate sorts by a column of * only once it has learnt the table.
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> !column("SELECT * FROM §types ORDER BY id").isEmpty());
        KeptRows kept = new KeptRows(EveryType.ROWS);
        EveryType.read(connection, keyspace, "SELECT * FROM " + table + " WHERE id IN (2, 3, 4) ORDER BY id", kept);
        SqlResult.Rows values = (SqlResult.Rows) kept.result();
        user.query("SET sql_mode = 'STRICT_ALL_TABLES'; SELECT * FROM " + table + " ORDER BY id");
        int stored = values.columns().size() - 1;
        for (int row = 0; row < 3; row++) {
            for (int column = 1; column < stored; column++) {
                String text = values.rows().get(row).get(column);
                if (text != null && text.chars().anyMatch(Character::isISOControl)) {
                    user.load(4 + row, column, Files.writeString(folder.resolve("value"), text));
                } else if (text != null) {
                    user.type(4 + row, column, text);
                }
                assertThat(user.problem()).isEmpty();
            }
        }
        for (int row = 0; row < EveryType.ROWS; row++) {
            user.duplicate(row);
            user.type(7 + row, 0, "2" + (row + 1));
        }
        user.commit();
        bench.labels.await("#export-status", "Committed: 3 rows changed, 4 added");
        assertThat(EveryType.bytes(judge, table).stream().map(row -> row.subList(1, row.size())))
                .containsExactlyElementsOf(IntStream.of(0, 1, 2, 3, 1, 2, 3, 0, 1, 2, 3)
                        .mapToObj(original::get)
                        .map(row -> row.subList(1, row.size()))
                        .toList());

        user.type(1, stored, "1");
        assertThat(user.problem()).isEqualTo("twice is generated by the server.");
        user.goTo(4, 0);
        bench.push("Shift+Shortcut+Down", "Delete");
        user.commit();
        assertThat(EveryType.bytes(judge, table)).isEqualTo(original);

        // MySQL's JSON holds types that its text does not show. A query's result is guarded as a table's is.
        run(
                "UPDATE §types SET doc = JSON_OBJECT('price', 1.50, 'a b', JSON_ARRAY(CAST('2025-01-02' AS DATE))) WHERE id = 2");
        user.query("SELECT id, doc, single AS f FROM " + table + " WHERE id = 2");
        assertThat(bench.row(0)).endsWith("1234567.8");
        user.duplicate(0);
        user.type(1, 0, "5");
        user.commit();
        assertThat(
                        column(
                                "SELECT CONCAT_WS(' ', doc, JSON_TYPE(JSON_EXTRACT(doc, '$.price')), JSON_TYPE(JSON_EXTRACT(doc, '$.\"a b\"[0]'))) FROM §types WHERE id IN (2, 5)"))
                .hasSize(2)
                .satisfies(both -> assertThat(both.getFirst()).isEqualTo(both.getLast()));
        user.type(0, 2, "9");
        run("UPDATE §types SET single = 1234568 WHERE id = 2");
        assertThat(user.failToCommit()).contains("single is now 1234568.");
        user.after(() -> bench.press("#run"));
    }

    void noChangeIsOverwritten() throws Exception {
        create(
                "notes",
                "(id INT PRIMARY KEY, owner INT NOT NULL, name VARCHAR(9) COLLATE utf8mb4_general_ci, weight FLOAT, state VARCHAR(9) DEFAULT 'new')",
                "owner");
        run(
                "INSERT INTO §notes (id, owner, name, weight, state) VALUES (1, 1, 'ann', 1.2345678, 'old'), (2, 4, 'bob', 2, 'old'), (3, 2, 'cy', 3, 'old'), (4, 3, 'di', 4, 'old'), (5, 7, 'ed', 5, 'old')");
        user.browse(keyspace, PREFIX + "notes");
        for (String change : List.of("name = 'Ann'", "name = 'Ann '", "weight = 1.2345679e0 + 2e-7", "name = NULL")) {
            user.type(1, 2, "first");
            user.type(0, 3, "9");
            run("UPDATE §notes SET " + change + " WHERE id = 1");
            assertThat(user.failToCommit())
                    .startsWith("Nothing was changed.")
                    .contains("id = 1", "has changed since it was read");
            user.after(() -> bench.push("F5"));
        }
        user.type(1, 2, "first");
        user.type(2, 2, "much too long");
        assertThat(user.failToCommit()).startsWith("Nothing was changed.").contains("too long for column 'name'");
        assertThat(column("SELECT name FROM §notes ORDER BY id")).containsExactly("bob", "cy", "di", "ed");

        user.goTo(0, 4);
        bench.push("Shortcut+Shift+D");
        user.goTo(1, 2);
        bench.push("Shortcut+Shift+N", "Down", "Delete", "Down", "Delete", "Shortcut+Z", "Shortcut+I");
        user.type(5, 0, "6");
        user.type(5, 1, "1.5");
        assertThat(user.problem()).isEqualTo("owner takes a whole number.");
        bench.push("Esc");
        user.type(5, 1, "8");
        String review = user.commit();
        String table = keyspace + "." + PREFIX + "notes";
        assertThat(review)
                .contains(
                        "DELETE FROM " + table + " WHERE id = 3" + (sharded ? " AND owner = 2;" : ";"),
                        "UPDATE " + table + " SET state = DEFAULT WHERE id = 1",
                        "INSERT INTO " + table + " (id, owner) VALUES (6, 8);");
        boolean vitess = sharded && connection.capabilities().hasVitessLimits();
        assertThat(review.contains("These changes go to shards -80, 80-.")).isEqualTo(vitess);
        assertThat(column("SELECT CONCAT_WS(' ', id, name, state) FROM §notes ORDER BY id"))
                .containsExactly("1 new", "2 old", "4 di old", "5 ed old", "6 new");

        user.type(0, 1, "4");
        if (vitess) {
            assertThat(user.problem()).startsWith("Vitess cannot change the sharding key owner.");
        } else {
            user.commit();
            assertThat(column("SELECT id FROM §notes WHERE owner = 4 ORDER BY id"))
                    .containsExactly("1", "2");
        }

        // Inside the user's transaction a failure undoes only its own part, and a success commits nothing.
        user.after(() -> bench.press("#begin"));
        user.type(2, 2, "kept");
        assertThat(user.commit()).contains("inside your open transaction").doesNotContain("one shard after another");
        user.type(0, 2, "undone");
        user.type(3, 0, "5");
        user.type(4, 2, "much too long");
        assertThat(user.failToCommit()).startsWith("Nothing was changed.");
        assertThat(column("SELECT name FROM §notes ORDER BY id")).containsExactly("di", "ed");
        user.after(() -> bench.press("#commit"));
        assertThat(column("SELECT name FROM §notes ORDER BY id")).containsExactly("kept", "ed");
    }

    /** Ties and NULLs lie across the ends of pages. */
    void pagesMissNoRow() throws Exception {
        create(
                "pages",
                "(id INT PRIMARY KEY, name VARCHAR(9) COLLATE utf8mb4_unicode_ci, size ENUM('s', 'm', 'l'), weight FLOAT, tags SET('z', 'a'), bits BIT(9))",
                "id");
        List<String> names = List.of("'éa'", "'Eb'", "'eB '", "'z'", "NULL", "'ß'");
        run(IntStream.range(0, 620)
                .mapToObj(id -> "(%d, %s, %d, %s, %d, %d)"
                        .formatted(id, names.get(id % 6), id % 3 + 1, 1.2345678 + id % 7 * 2e-7, id % 4, id % 5 * 100))
                .collect(joining(", ", "INSERT INTO §pages (id, name, size, weight, tags, bits) VALUES ", "")));
        user.browse(keyspace, PREFIX + "pages");
        List<Integer> ids = IntStream.range(0, 620).boxed().toList();
        assertThat(user.everyPage()).isEqualTo(ids.stream().map(String::valueOf).toList());
        bench.labels.await("#page-place", "501–620");
        user.after(() -> bench.push("Shortcut+Page Up"));
        assertThat(bench.row(0)).startsWith("0");

        Map<String, Function<Integer, Integer>> ranks = new TreeMap<>(Map.of(
                "name",
                id -> List.of(1, 2, 2, 4, 0, 3).get(id % 6),
                "size",
                id -> id % 3,
                "weight",
                id -> id % 7,
                "tags",
                id -> id % 4,
                "bits",
                id -> id % 5));
        ranks.forEach((column, rank) -> {
            Comparator<Integer> order = Comparator.comparing(rank);
            for (Comparator<Integer> direction :
                    Set.of("name", "size").contains(column) ? List.of(order, order.reversed()) : List.of(order)) {
                user.after(() -> user.clickHeader(column));
                List<Integer> seen =
                        user.everyPage().stream().map(Integer::valueOf).toList();
                assertThat(seen.stream().sorted()).as(column).isEqualTo(ids);
                // vtgate takes FLOATs that look the same for ties.
                if (!(column.equals("weight") && connection.capabilities().hasVitessLimits())) {
                    assertThat(seen).as(column).isSortedAccordingTo(direction);
                }
            }
        });

        user.filter("id = 7 -- a comment");
        assertThat(user.firstColumn()).containsExactly("7");
        if (sharded) {
            try (SqlSession low = connection.client().openSession(keyspace + ":-80")) {
                boolean there = low.query("SELECT 1 FROM " + PREFIX + "pages WHERE id = 7")
                                .total()
                        == 1;
                bench.labels.await("#filter-reach", "One shard: " + (there ? "-80" : "80-"));
            }
            user.filter("name = 'z' OR id = 7");
            bench.labels.await("#filter-reach", "All 2 shards");
        }
        bench.fill("#table-filter", "1) UNION (SELECT 1");
        bench.push("Shortcut+L", "Shortcut+Enter");
        bench.labels.await("#table-problem", "(?s)The filter is not a condition.*");

        // A fetched result is sorted here, by collations that only a server can tell.
        bench.push("Shortcut+T");
        user.query("SELECT id, CONCAT(name, '') COLLATE utf8mb4_bin AS exact, size, name FROM " + PREFIX
                + "pages WHERE id < 6 ORDER BY id");
        Map<String, String> orders = Map.of("exact", "412350", "size", "031425", "name", "401253");
        orders.forEach((column, order) -> {
            user.clickHeader(column);
            assertThat(String.join("", user.firstColumn())).as(column).isEqualTo(order);
            assertThat(bench.labels.texts("#result-remark")).containsOnly("");
        });
        bench.push("Shortcut+F");
        bench.fill("#result-search", "EA");
        assertThat(user.firstColumn()).containsExactly("0");
        bench.labels.await("#result-summary", "1 of 6 rows.*");
    }

    /** One shard loses its part of the transaction while a statement waits on the other. */
    void aCommitAcrossShardsCanFailHalfway() throws Exception {
        assumeTrue(sharded);
        create("halves", "(id INT PRIMARY KEY, n INT)", "id");
        run("INSERT INTO §halves (id, n) VALUES (1, 0), (8, 0)");
        user.browse(keyspace, PREFIX + "halves");
        user.type(0, 1, "1");
        user.type(1, 1, "1");
        bench.push("Shortcut+I");
        user.type(2, 0, "2");
        run("BEGIN", "INSERT INTO §halves (id) VALUES (2)");
        bench.dialogs.answer(true);
        bench.push("Shortcut+S");
        Shard low = connection
                .topology()
                .current()
                .keyspace(keyspace)
                .orElseThrow()
                .servingShards()
                .getFirst();
        try (SqlSession first = connection.client().openSession(keyspace + ":" + low.name());
                SqlSession second = connection.client().openSession(keyspace + ":80-")) {
            String locks =
                    "SELECT DISTINCT t.processlist_id FROM performance_schema.data_locks l JOIN performance_schema.threads t ON t.thread_id = l.thread_id WHERE l.object_name = '"
                            + PREFIX + "halves'";
            Bench.eventually(
                    "the insert waiting",
                    () -> second.query(locks + " AND l.lock_status = 'WAITING'").total() > 0);
            Connections.asDba(
                    connection, low, "KILL " + first.query(locks).column(0).getFirst());
        }
        run("ROLLBACK");
        bench.labels.await("#edit-problem", "(?s)The commit failed, and some shards may have kept their part.*");
        assertThat(column("SELECT CONCAT_WS(':', id, n) FROM §halves ORDER BY id"))
                .containsExactly("1:1", "2", "8:0");
        bench.push("Shortcut+S");
        assertThat(user.problem()).startsWith("This result cannot be edited.");
        bench.labels.await("#transaction", "No transaction");
    }

    void foreignKeysLeadBothWays() throws Exception {
        create("parent", "(owner INT, code VARCHAR(9), PRIMARY KEY (owner, code))", "owner");
        create(
                "child",
                "(id INT, owner INT, parent_code VARCHAR(9), PRIMARY KEY (owner, id), FOREIGN KEY (owner, parent_code) REFERENCES §parent (owner, code))",
                "owner");
        run(
                "INSERT INTO §parent (owner, code) VALUES (1, 'it''s'), (1, 'b'), (4, 'b')",
                "INSERT INTO §child (id, owner, parent_code) VALUES (10, 1, 'b'), (11, 1, 'it''s'), (12, 1, 'it''s'), (13, 4, 'b')");
        user.browse(keyspace, PREFIX + "child");
        follow(1, "go to its row");
        assertThat(bench.row(0)).containsExactly("1", "it's");
        follow(0, "show its rows");
        assertThat(user.firstColumn()).containsExactly("11", "12");

        bench.command("schema again");
        Bench.eventually("the sizes", () -> {
            bench.unfold(keyspace);
            return Bench.fx(() -> bench.node("#schema", TreeView.class).getRoot().getChildren().stream()
                            .flatMap(item -> ((TreeItem<?>) item).getChildren().stream())
                            .toList()
                            .toString())
                    .matches("(?s).*name=" + PREFIX + "parent, detail=~\\d · " + (sharded ? 32 : 16) + " kB.*");
        });
    }

    private void follow(int row, String command) {
        user.goTo(row, 1);
        bench.await(
                command,
                () -> bench.window.screen().commands().stream()
                        .anyMatch(each -> each.title().toLowerCase(Locale.ROOT).startsWith(command)));
        user.after(() -> bench.push("Shortcut+G"));
    }
}
