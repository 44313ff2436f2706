package org.shardscope.app.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.scene.control.ComboBox;
import javafx.scene.control.ListView;
import org.awaitility.Awaitility;
import org.fxmisc.richtext.CodeArea;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.operations.OperationsScreen;
import org.shardscope.app.schema.SchemaScreen;
import org.shardscope.app.topology.TopologyScreen;
import org.shardscope.app.ui.Screen;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.Backup;
import org.shardscope.client.admin.schema.SchemaChange;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.testfx.util.WaitForAsyncUtils;
import vschema.Vschema;

/** What a DBA does through the screens, the same on the local cluster as on Vitess. Each checks the cluster itself afterwards. */
record AdminJourneys(ClusterConnection connection, String keyspace) {
    static final String TABLE = "shardscope_journey";

    private static final int ROWS = 200;

    AdminDriver open(Function<ScreenContext, Screen> screen) throws TimeoutException {
        AdminDriver driver = new AdminDriver(connection, screen);
        driver.choose("keyspace", keyspace);
        return driver;
    }

    Keyspace current() throws ClusterException {
        return connection.client().topology().keyspace(keyspace).orElseThrow();
    }

    List<String> query(String sql) throws ClusterException {
        try (SqlSession session = connection.client().openSession(keyspace)) {
            return session.query(sql).column(0);
        }
    }

    /** A gateway learns of a change a moment after vtctld has made it. */
    void execute(String sql) throws TimeoutException {
        AtomicReference<ClusterException> last = new AtomicReference<>();
        try {
            WaitForAsyncUtils.waitFor(60, TimeUnit.SECONDS, () -> {
                try (SqlSession session = connection.client().openSession(keyspace)) {
                    session.execute(sql, 1);
                    return true;
                } catch (ClusterException e) {
                    last.set(e);
                    return false;
                }
            });
        } catch (TimeoutException e) {
            throw new AssertionError(sql, last.get());
        }
    }

    /** The last serving shard that has a replica. */
    Shard replicated() throws ClusterException {
        return current().servingShards().stream()
                .filter(shard -> !shard.replicas().isEmpty())
                .toList()
                .getLast();
    }

    static void showShard(AdminDriver driver, Shard shard) {
        driver.type("shard-search", shard.primary().orElseThrow().alias());
        driver.await("the shard alone", () -> {
            ListView<?> list = (ListView<?>) driver.window().stage().getScene().lookup("#shards");
            list.getSelectionModel().selectFirst();
            return Optional.of(list).filter(_ -> list.getItems().size() == 1);
        });
        driver.text("#chosen-shard", "of " + shard.id());
        driver.type("shard-search", "");
    }

    void reparent() throws Exception {
        Shard shard = replicated();
        String former = shard.primary().orElseThrow().alias();
        String successor = shard.replicas().getFirst().alias();
        try (AdminDriver driver = open(TopologyScreen::new)) {
            showShard(driver, shard);
            driver.row("tablets", successor + ".* replica \\| Healthy \\| \\d+ s \\| None \\| \\w+-.*");
            driver.perform("stop-replication");
            driver.row("tablets", successor + ".* Replication stopped \\| Unknown .*");
            driver.perform("start-replication");
            driver.row("tablets", successor + ".* Healthy .*");

            driver.press("planned-reparent");
            driver.choose("successor", successor);
            driver.perform("form-proceed");
            assertThat(driver.asked())
                    .contains(former, successor, connection.name())
                    .contains(connection.capabilities().alwaysHoldsWrites() ? "Writes wait" : "Writes fail");
            driver.row("tablets", successor + ".* primary \\| Healthy .*");
            driver.row("tablets", former + ".* replica \\| Healthy \\| \\d+ s \\| None .*");
        }
        assertThat(replicated().primary().orElseThrow().alias()).isEqualTo(successor);
    }

    static void editVSchema(AdminDriver driver, UnaryOperator<String> edit) {
        CodeArea area = driver.await(
                "the VSchema",
                () -> Optional.ofNullable(
                                (CodeArea) driver.window().stage().getScene().lookup("#vschema"))
                        .filter(editor -> !editor.isDisabled()));
        driver.window().robot().interact(() -> area.replaceText(edit.apply(area.getText())));
    }

    static void changeSchema(AdminDriver driver, String sql, String how) {
        driver.tab("Schema changes");
        driver.press("new-change");
        driver.type("change-sql", sql);
        driver.choose("strategy", how);
        driver.press("form-proceed");
    }

    /** Makes {@link #TABLE} and its entry in the VSchema, and fills it through the gateway. */
    void addTable() throws Exception {
        try (AdminDriver driver = open(SchemaScreen::new)) {
            changeSchema(
                    driver,
                    "DROP TABLE IF EXISTS %1$s; CREATE TABLE %1$s (id BIGINT PRIMARY KEY, n INT NOT NULL)"
                            .formatted(TABLE),
                    "Direct");
            driver.perform();
            driver.tab("VSchema");
            editVSchema(
                    driver,
                    text -> withEntry(
                            text,
                            "tables",
                            "\"%s\": {\"columnVindexes\": [{\"column\": \"id\", \"name\": \"journey\"}]}"
                                    .formatted(TABLE)));
            driver.text("#vschema-mistake", ".*line \\d+.*unknown vindex 'journey'.*");
            editVSchema(driver, text -> withEntry(text, "vindexes", "\"journey\": {\"type\": \"xxhash\"}"));
            driver.text("#vschema-mistake", "");
            driver.perform("apply-vschema");
            assertThat(driver.asked()).contains("Vindex journey added, Table " + TABLE + " added");
        }
        execute("INSERT INTO " + TABLE + " (id, n) VALUES "
                + IntStream.rangeClosed(1, ROWS)
                        .mapToObj(id -> "(" + id + ", " + id + ")")
                        .collect(Collectors.joining(", ")));
        assertRowsIntact();
    }

    /** The editor leaves out a section that is empty. */
    private static String withEntry(String vschema, String section, String entry) {
        String opening = "\"" + section + "\": {";
        return vschema.contains(opening)
                ? vschema.replace(opening, opening + entry + ",")
                : "{" + opening + entry + "}," + vschema.substring(1);
    }

    void assertRowsIntact() throws Exception {
        // This waits until every shard takes writes.
        execute("UPDATE " + TABLE + " SET n = IF(id = 1, 1, n)");
        assertThat(query("SELECT n FROM " + TABLE + " ORDER BY id"))
                .isEqualTo(IntStream.rangeClosed(1, ROWS)
                        .mapToObj(Integer::toString)
                        .toList());
    }

    /** Edits the table's sharding column, sees the harm that it would do, and applies nothing. */
    void previewPlans() throws Exception {
        for (int id = 1; id <= 3; id++) { // vtgate keeps a plan only once it has seen the query before.
            query("SELECT n FROM " + TABLE + " WHERE id = " + id);
        }
        try (AdminDriver driver = open(SchemaScreen::new)) {
            editVSchema(driver, text -> text.replaceFirst("\"id\"(,\\s+\"name\": \"journey\")", "\"n\"$1"));
            driver.text("#vschema-dangers", "This changes where the rows of " + TABLE + " belong.*");
            driver.row(
                    "plan-changes", "(?i)select n from " + TABLE + " where id = .* EqualUnique by journey \\| Scatter");
            assertThat(AdminDriver.onFx(driver.window().screen()::unsavedWork)).isPresent();
            driver.press("discard-vschema");
            driver.text("#vschema-dangers", "");
        }
    }

    void alterOnline() throws Exception {
        String column = "c" + Long.toHexString(System.currentTimeMillis());
        try (AdminDriver driver = open(SchemaScreen::new)) {
            changeSchema(
                    driver,
                    "ALTER TABLE " + TABLE + " ADD COLUMN " + column + " INT NOT NULL DEFAULT 5",
                    "Online, and postpone the cut-over");
            driver.perform();
            driver.row("migrations", ".*" + column + ".* \\| Ready to complete \\| 100% .*");
            assertThatThrownBy(() -> query("SELECT " + column + " FROM " + TABLE))
                    .hasMessageContaining(column);
            driver.perform("complete-migration");
            driver.row("migrations", ".*" + column + ".* \\| Complete \\| 100% .*");
            if (driver.isEnabled("clean-up-migration")) {
                driver.perform("clean-up-migration");
            }
            driver.tab("Drift");
            driver.row("drift-tables", TABLE + " \\| The same");
        }
        execute("SELECT " + column + " FROM " + TABLE);
        assertThat(query("SELECT SUM(" + column + ") FROM " + TABLE)).containsExactly(Integer.toString(5 * ROWS));
    }

    /** An open transaction holds the table, and loses. Where the cluster can, the change is then reverted. */
    void forceCutOver() throws Exception {
        String column = "f" + Long.toHexString(System.currentTimeMillis());
        String migration = ".*" + column + ".* \\| ";
        try (AdminDriver driver = open(SchemaScreen::new);
                SqlSession blocker = connection.client().openSession(keyspace)) {
            changeSchema(
                    driver,
                    "ALTER TABLE " + TABLE + " ADD COLUMN " + column + " INT",
                    "Online, and postpone the cut-over");
            driver.perform();
            driver.row("migrations", migration + "Ready to complete .*");
            assertThat(driver.isEnabled("force-cut-over-migration")).isFalse();
            blocker.execute("BEGIN", 0);
            blocker.execute("UPDATE " + TABLE + " SET n = -n WHERE id = 2", 0);
            driver.perform("complete-migration");
            driver.perform("force-cut-over-migration");
            driver.row("migrations", migration + "Complete .*");
            assertThatThrownBy(() -> blocker.execute("COMMIT", 0)).isInstanceOf(SqlFailure.class);
            execute("SELECT " + column + " FROM " + TABLE);
            if (connection.capabilities().revertsMigrations()) {
                execute("INSERT INTO " + TABLE + " (id, n) VALUES (0, 0)");
                driver.perform("revert-migration");
                driver.row("migrations", ".* \\| revert vitess_migration .*");
                Awaitility.await()
                        .ignoreExceptionsInstanceOf(ClusterException.class)
                        .atMost(Duration.ofMinutes(3))
                        .untilAsserted(() -> {
                            for (Shard shard : current().servingShards()) {
                                assertThat(new Admin(connection.client())
                                                .schemas()
                                                .tables(shard)
                                                .toString())
                                        .doesNotContain(column);
                            }
                        });
                execute("SELECT n FROM " + TABLE);
                assertThat(query("SELECT n FROM " + TABLE + " WHERE id = 0")).containsExactly("0");
                execute("DELETE FROM " + TABLE + " WHERE id = 0");
            }
        }
        assertRowsIntact();
    }

    /** Rows on one shard alone raise only that shard's counter. */
    void compareCounters() throws Exception {
        String counted = TABLE + "_counted";
        runDirect(
                "DROP TABLE IF EXISTS " + counted,
                "CREATE TABLE " + counted + " (id BIGINT PRIMARY KEY AUTO_INCREMENT)");
        try (SqlSession session = connection
                        .client()
                        .openSession(keyspace + ":" + replicated().name());
                AdminDriver driver = open(SchemaScreen::new)) {
            session.execute("INSERT INTO " + counted + " (id) VALUES (35)", 0);
            driver.tab("Drift");
            driver.row("drift-tables", counted + " \\| The same");
        } finally {
            runDirect("DROP TABLE " + counted);
        }
    }

    void steerMigration() throws Exception {
        String index = "i" + Long.toHexString(System.currentTimeMillis());
        String migration = ".*" + index + ".* \\| ";
        try (AdminDriver driver = open(SchemaScreen::new)) {
            changeSchema(
                    driver, "ALTER TABLE " + TABLE + " ADD KEY " + index + " (n)", "Online, and postpone the launch");
            driver.perform();
            driver.row("migrations", migration + "Waiting for launch .*");
            if (connection.capabilities().postponesCutOver()) {
                driver.perform("postpone-migration");
                driver.perform("launch-migration");
            } else {
                assertThat(driver.isEnabled("postpone-migration")).isFalse();
                driver.perform("launch-migration");
                driver.row("migrations", migration + "Complete .*");
                changeSchema(
                        driver, "ALTER TABLE " + TABLE + " DROP KEY " + index, "Online, and postpone the cut-over");
                driver.perform();
                migration = ".*(?i:drop key) `?" + index + ".* \\| ";
            }
            driver.row("migrations", migration + "Ready to complete .*");
            driver.perform("cancel-migration");
            driver.row("migrations", migration + "Cancelled \\| .*");
            driver.perform("retry-migration");
            driver.row("migrations", migration + "Ready to complete .*");
            driver.perform("complete-migration");
            driver.row("migrations", migration + "Complete .*");
        }
    }

    /** Takes the form's suggestion: the shards that wait for rows, or else a split of the first shard. */
    void reshard() throws Exception {
        List<String> targets;
        try (AdminDriver driver = open(OperationsScreen::new)) {
            driver.press("new-reshard");
            driver.choose("workflow-keyspace", keyspace);
            targets = List.of(driver.text("#target-shards", ".+").split(", ", -1));
            driver.type("workflow-name", "journey");
            driver.perform("form-proceed");
            String workflow = keyspace + "\\.journey \\| .*";
            driver.row("workflows", workflow + "Following \\| All .* \\d+ s \\| Not switched");
            assertThat(driver.isEnabled("complete-workflow")).isFalse();
            driver.perform("stop-workflow");
            driver.row("workflows", workflow + "Stopped .* Unknown \\| Not switched");
            driver.perform("start-workflow");
            driver.perform("run-vdiff");
            driver.text("#vdiff-verdict", "All rows match");
            driver.row("vdiff-tables", TABLE + " \\| [1-9]\\d* \\| 0 \\| 0 \\| 0");

            switchAll(driver, workflow);
            assertThat(driver.asked()).contains("all matched");
            driver.text(".panel-header .label", "before the switch");
            driver.text("#vdiff-verdict", "All rows match");
            assertThat(driver.isEnabled("cancel-workflow")).isFalse();
            driver.perform("reverse-traffic", "form-proceed");
            driver.row("workflows", workflow + "Following \\| .* Not switched");
            assertRowsIntact();
            switchAll(driver, workflow);
            driver.perform("complete-workflow", "form-proceed");
            driver.text("#workflows .state-title", "No workflows were found");
            driver.tab("Audit log");
            driver.row("audit", ".* Complete workflow " + keyspace + "\\.journey \\| Done .*");
        }
        assertThat(current().servingShards()).extracting(Shard::name).containsAll(targets);
        assertThat(current().shards()).allMatch(Shard::serving);
        assertRowsIntact();
    }

    private void switchAll(AdminDriver driver, String workflow) throws Exception {
        driver.press("switch-traffic");
        driver.choose("switch-what", "All");
        driver.perform("form-proceed");
        driver.row("workflows", workflow + "Following back .* All switched");
        assertRowsIntact();
    }

    /** Begins to move {@link #TABLE}, switches its reads there and back, and thinks better of it. */
    void copyTableAndCancel(String target) throws Exception {
        try (AdminDriver driver = open(OperationsScreen::new)) {
            driver.await(
                    "the target",
                    () -> Optional.of(driver)
                            .filter(_ -> ((ComboBox<?>)
                                            driver.window().stage().getScene().lookup("#keyspace"))
                                    .getItems()
                                    .contains(target)));
            driver.press("new-move");
            driver.pick("move-tables", TABLE);
            driver.choose("workflow-keyspace", target);
            driver.perform("form-proceed");
            driver.row("workflows", target + "\\.move \\| Move " + TABLE + " .* Following \\| All .* Not switched");
            driver.perform("switch-traffic", "form-proceed");
            assertThat(driver.asked()).contains("No VDiff has compared");
            driver.row("workflows", ".* Reads switched");
            driver.perform("reverse-traffic", "form-proceed");
            driver.perform("cancel-workflow", "form-proceed");
            assertThat(driver.asked()).contains("dropped from " + target + ": " + TABLE);
        }
        assertRowsIntact();
    }

    /** Has a table of its own, as one with a lookup vindex cannot be moved. */
    void backfillLookup() throws Exception {
        String owner = TABLE + "_indexed";
        String lookup = owner + "_n_lookup";
        Admin admin = new Admin(connection.client());
        Vschema.Keyspace before = admin.vschemas().get(keyspace);
        runDirect("CREATE TABLE " + owner + " (id BIGINT PRIMARY KEY, n INT NOT NULL)");
        admin.vschemas()
                .replace(
                        keyspace,
                        before,
                        before.toBuilder()
                                .putTables(owner, before.getTablesOrThrow(TABLE))
                                .build());
        // Vitess 19 refuses a lookup vindex on one column unless it is unique.
        boolean unique = connection.capabilities().vitessRelease().orElse(22) < 22;
        execute("INSERT INTO %s (id, n) VALUES (1, 10), (2, %d), (3, 30)".formatted(owner, unique ? 20 : 10));
        try (AdminDriver driver = open(OperationsScreen::new)) {
            driver.press("new-lookup");
            driver.choose("lookup-table", owner);
            driver.choose("lookup-column", "n");
            if (unique) {
                driver.tick("lookup-unique");
            }
            driver.perform("form-proceed");
            driver.row("workflows", ".* Backfill a vindex of " + keyspace + " \\| (Following|Stopped) \\| All .*");
            driver.perform("complete-workflow");
        }
        assertThat(admin.vschemas().get(keyspace).getVindexesOrThrow(lookup).getParamsMap())
                .doesNotContainKey("write_only");
        assertThat(query("SELECT id FROM " + owner + " WHERE n = 10 ORDER BY id"))
                .isEqualTo(unique ? List.of("1") : List.of("1", "2"));
        admin.vschemas().replace(keyspace, admin.vschemas().get(keyspace), before);
        runDirect("DROP TABLE " + owner, "DROP TABLE " + lookup);
    }

    void runDirect(String... statements) throws ClusterException {
        new Admin(connection.client())
                .migrations()
                .submit(new SchemaChange(keyspace, List.of(statements), SchemaChange.Strategy.DIRECT));
    }

    void backUpAndRestore() throws Exception {
        Shard shard = replicated();
        String replica = shard.replicas().getFirst().alias();
        List<Backup> before = backups();
        try (AdminDriver driver = open(OperationsScreen::new)) {
            driver.tab("Backups");
            driver.press("take-backup");
            boolean whole = current().servingShards().stream()
                    .noneMatch(each -> each.replicas().isEmpty());
            if (!whole) {
                driver.choose("backup-shard", shard.name());
                driver.choose("backup-tablet", replica);
            }
            driver.perform("form-proceed");
            for (Shard each : whole ? current().servingShards() : List.of(shard)) {
                driver.row("backups", each.name() + " \\| .*");
            }
            String backup = driver.row("backups", shard.name() + " \\| .*");
            String name = backup.substring(backup.lastIndexOf(' ') + 1);
            driver.press("restore-backup");
            driver.choose("restore-tablet", replica);
            driver.press("form-proceed");
            assertThat(driver.outcome()).isEqualTo("Done: It has the data of " + name + ".");
            assertThat(driver.asked()).contains("All data on " + replica + " is deleted");
            driver.perform("remove-backup");
            assertThat(new Admin(connection.client()).backups().of(shard))
                    .extracting(Backup::name)
                    .doesNotContain(name);
            driver.tab("Stuck transactions");
            driver.text(
                    "#transactions .state-title",
                    connection.capabilities().vitessRelease().orElse(22) < 21
                            ? "This could not be read"
                            : "No transaction is stuck");
        } finally {
            for (Backup backup : backups()) {
                if (!before.contains(backup)) {
                    new Admin(connection.client()).backups().remove(backup);
                }
            }
        }
    }

    private List<Backup> backups() throws ClusterException {
        List<Backup> all = new ArrayList<>();
        for (Shard shard : current().shards()) {
            all.addAll(new Admin(connection.client()).backups().of(shard));
        }
        return all;
    }

    /** Leaves the keyspace without what {@link #addTable} made. */
    void removeTable() throws ClusterException {
        Admin admin = new Admin(connection.client());
        Vschema.Keyspace vschema = admin.vschemas().get(keyspace);
        admin.vschemas()
                .replace(
                        keyspace,
                        vschema,
                        vschema.toBuilder()
                                .removeTables(TABLE)
                                .removeTables(TABLE + "_indexed")
                                .removeVindexes("journey")
                                .build());
        runDirect("DROP TABLE IF EXISTS " + TABLE, "DROP TABLE IF EXISTS " + TABLE + "_indexed");
    }
}
