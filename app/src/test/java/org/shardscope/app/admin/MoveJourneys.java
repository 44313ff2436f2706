package org.shardscope.app.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.monitor.changes.ClusterChanges;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.operations.OperationsScreen;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.routing.DeniedTable;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.admin.routing.TableRoutes;
import org.shardscope.client.admin.schema.SchemaChange;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.client.admin.workflow.Groundwork;
import org.shardscope.client.admin.workflow.TableMoves;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Shard;
import vschema.Vschema;
import vtctldata.Vtctldata.GetWorkflowsRequest;
import vtctldata.Vtctldata.MoveTablesCompleteRequest;
import vtctldata.Vtctldata.WorkflowDeleteRequest;

/**
 * Moves a table with AUTO_INCREMENT from an unsharded keyspace into a sharded one through the window, while clients
 * write. It is sharded by another column, so nothing but its sequence keeps an id from being used twice.
 */
final class MoveJourneys implements AutoCloseable {
    private static final String TABLE = "shardscope_moved";
    private static final String SEQUENCE = TABLE + "_seq";
    private static final String OBSTACLE = TABLE + "_obstacle";
    private static final String NAME = "shardscope_move";

    private final ClusterConnection connection;
    private final Admin admin;
    private final String source;
    private final String target;
    private final String workflow;

    MoveJourneys(ClusterConnection connection, String source, String target) throws ClusterException {
        this.connection = connection;
        this.source = source;
        this.target = target;
        admin = new Admin(connection.client());
        workflow = target + "\\." + NAME + " \\| .*";
        close();
        ddl(
                source,
                "CREATE TABLE %s (id BIGINT AUTO_INCREMENT PRIMARY KEY, owner INT NOT NULL, token INT NOT NULL, UNIQUE KEY one_token (token), KEY (owner), CONSTRAINT %1$s_check CHECK (token > 0))"
                        .formatted(TABLE));
        Vschema.Keyspace vschema = admin.vschemas().get(source);
        admin.vschemas()
                .replace(
                        source,
                        vschema,
                        vschema.toBuilder()
                                .putTables(TABLE, Vschema.Table.getDefaultInstance())
                                .build());
        connection.topology().read();
    }

    private void ddl(String keyspace, String statement) throws ClusterException {
        admin.migrations().submit(new SchemaChange(keyspace, List.of(statement), SchemaChange.Strategy.DIRECT));
    }

    private AdminDriver fillForm() throws TimeoutException {
        AdminDriver driver = new AdminDriver(connection, OperationsScreen::new);
        driver.press("new-move");
        driver.choose("source-keyspace", source);
        driver.choose("workflow-keyspace", target);
        driver.type("workflow-name", NAME);
        driver.pick("move-tables", TABLE);
        driver.choose("shard-by", "owner");
        driver.text("#form-details", ".*sharded by owner with xxhash.*new sequence " + source + "\\." + SEQUENCE);
        driver.text("#form-warnings", "The unique key one_token \\(token\\) .* only within each shard.*");
        return driver;
    }

    void switchReverseSwitchAndComplete() throws Exception {
        try (MoveClients clients = new MoveClients(connection.client(), TABLE, "", source);
                ClusterChanges changes = new ClusterChanges(connection);
                AdminDriver driver = fillForm()) {
            driver.perform("form-proceed");
            driver.row("workflows", workflow + "Following \\| All .* Not switched");
            clients.assertWorking();
            changes.look();
            switchAll(driver, clients);
            changes.look();
            assertThat(changes.drain().events())
                    .extracting(Event::text)
                    .contains("Writes of the workflow %s.%s were switched to %1$s.".formatted(target, NAME));
            try (SqlSession session = connection.client().openSession("")) {
                assertThat(session.query("SELECT id FROM " + TABLE + " WHERE id > 1000")
                                .total())
                        .as("ids beyond those that the sequence had reserved")
                        .isPositive();
            }
            driver.press("reverse-traffic");
            awaitCheck(driver);
            clients.interruptedBy(() -> driver.perform("form-proceed"));
            driver.row("workflows", workflow + "Following \\| .* Not switched");
            switchAll(driver, clients);
            driver.press("complete-workflow");
            awaitCheck(driver);
            driver.text("#form-note", ".*dropped from " + source + ".*routing rules stay.*");
            driver.perform("form-proceed");
            if (!connection.capabilities().routesDdl()) {
                try (SqlSession session = connection.client().openSession(source)) {
                    session.execute("DROP TABLE IF EXISTS " + TABLE, 0);
                }
            }
            clients.assertNothingLostOrDoubled();
            assertThat(tablesOf(source)).containsExactly(SEQUENCE);

            try (MoveClients updated = new MoveClients(connection.client(), TABLE, "", target)) {
                driver.tab("Routing");
                driver.row("routing-rules", source + "\\." + TABLE + " \\| " + target + "\\..* In use");
                driver.perform("remove-rules");
                assertThat(driver.asked()).contains("Clients that use " + source + " no longer reach");
                assertThat(rules()).isEmpty();
                updated.assertNothingLostOrDoubled();
            }
        }
    }

    /** On Vitess 19 a stream that has just begun fails once and retries, and meanwhile no step is allowed. */
    private static void awaitCheck(AdminDriver driver) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(300))
                .until(() -> {
                    driver.with("#form-check", Button.class, again -> {
                        if (again.isVisible()) {
                            again.fire();
                        }
                    });
                    return driver.isEnabled("form-proceed");
                });
    }

    private void switchAll(AdminDriver driver, MoveClients clients) {
        driver.press("switch-traffic");
        driver.choose("switch-what", "All");
        awaitCheck(driver);
        driver.text("#form-details", "The cluster's dry run:.*(PRIMARY|[Ww]rites).*");
        clients.interruptedBy(() -> driver.perform("form-proceed"));
        assertThat(driver.asked())
                .contains(connection.capabilities().alwaysHoldsWrites() ? "Writes are held" : "fail during the switch");
        driver.row("workflows", workflow + "Following back .* All switched");
        assertThat(driver.isEnabled("cancel-workflow")).isFalse();
    }

    void failRetryRepairAndCancel() throws Exception {
        Map<String, List<String>> before = traces();
        // The engine will not move what a view uses, and MySQL will not have two constraints of one name.
        ddl(source, "CREATE VIEW " + OBSTACLE + "_view AS SELECT id FROM " + TABLE);
        ddl(
                target,
                "CREATE TABLE %s (id INT PRIMARY KEY, CONSTRAINT %s_check CHECK (id > 0))".formatted(OBSTACLE, TABLE));
        try (MoveClients clients = new MoveClients(connection.client(), TABLE, "", source);
                AdminDriver driver = fillForm()) {
            driver.press("form-proceed");
            assertThat(driver.outcome()).startsWith("Failed: ").endsWith("Nothing that was prepared for it is left.");
            awaitCheck(driver);
            removeObstacles();
            assertThat(traces()).isEqualTo(before);
            driver.text("#workflow-name", NAME);
            if (connection.capabilities().takesCopyOptions()) {
                startWithOptions(driver);
            } else {
                driver.perform("form-proceed");
            }
            driver.row("workflows", workflow + "Following \\| All .* Not switched");

            driver.press("switch-traffic");
            driver.choose("switch-what", "Reads from replica tablets");
            awaitCheck(driver);
            driver.perform("form-proceed");
            assertThat(driver.asked()).contains("No VDiff has compared", "Writes stay where they are");
            driver.row("workflows", workflow + "(Partly|Reads) switched");
            assertThat(driver.isEnabled("cancel-workflow")).isFalse();
            if (connection.capabilities().reversesReadsAlone()) {
                driver.perform("reverse-traffic", "form-proceed");
                driver.row("workflows", workflow + "Not switched");
            }
            repair(driver, clients);

            driver.tab("Workflows");
            driver.row("workflows", workflow + "Not switched");
            if (!connection.capabilities().managesServers()) {
                breakStreams();
            }
            driver.press("cancel-workflow");
            driver.text("#form-details", "Drop the sequence " + source + "\\." + SEQUENCE + ".*");
            driver.perform("form-proceed");
            assertThat(driver.asked()).contains("dropped from " + target + ": " + TABLE);
            clients.assertNothingLostOrDoubled();
        }
        assertThat(traces()).isEqualTo(before);
    }

    /** The clients' next rows no longer fit the copy, which the Monitor must tell. */
    private void breakStreams() throws ClusterException {
        for (Shard shard :
                connection.topology().read().keyspace(target).orElseThrow().servingShards()) {
            Connections.asDba(connection, shard, "ALTER TABLE " + TABLE + " RENAME COLUMN owner TO other");
        }
        try (ClusterChanges changes = new ClusterChanges(connection)) {
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(500))
                    .untilAsserted(() -> {
                        changes.look();
                        assertThat(changes.drain().alerts())
                                .extracting(Event::text)
                                .anyMatch(text -> text.matches("The workflow .*" + NAME + " has failed: .*owner.*"));
                    });
        }
    }

    /** They must outlast a stop and a start. */
    private void startWithOptions(AdminDriver driver) throws ClusterException {
        String cell = Wire.alias(connection
                        .topology()
                        .current()
                        .keyspace(source)
                        .orElseThrow()
                        .servingShards()
                        .getFirst()
                        .primary()
                        .orElseThrow()
                        .alias())
                .getCell();
        driver.tick("copy-options");
        driver.type("copy-cells", "no_such_cell");
        driver.text("#form-problem", "There is no cell no_such_cell.*");
        driver.type("copy-cells", cell);
        driver.choose("copy-tablets", "rdonly, else replica, else primary");
        driver.choose("copy-ddl", "Stop");
        driver.perform("form-proceed");
        driver.row("workflows", workflow + "Following \\| All .*");
        driver.perform("stop-workflow");
        driver.perform("start-workflow");
        var request = GetWorkflowsRequest.newBuilder().setKeyspace(target).setWorkflow(NAME);
        assertThat(connection
                        .client()
                        .vtctld()
                        .call(stub -> stub.getWorkflows(request.build()))
                        .getWorkflows(0)
                        .getShardStreamsMap()
                        .values())
                .extracting(shard ->
                        shard.getStreams(0).getBinlogSource().getOnDdl().name())
                .containsOnly("STOP");
    }

    /** Leaves the routing as a switch that died would, and puts it right. */
    private void repair(AdminDriver driver, MoveClients clients) throws ClusterException {
        RoutedName moved = new RoutedName(target, TABLE);
        List<String> reads = List.of(TABLE + "@replica", source + "." + TABLE + "@replica");
        admin.routing().set(reads, TableRoutes.leading(reads, moved));
        driver.tab("Routing");
        driver.row("routing-rules", "%s \\| %s\\.%1$s \\| %s\\.%1$s .*".formatted(TABLE, source, target));
        driver.press("route-a-table");
        driver.choose("route-keyspace", target);
        driver.text("#form-warnings", ".*would never reach " + source + ".*");
        driver.choose("route-keyspace", source);
        driver.perform("form-proceed");
        assertThat(rules().values()).containsOnly(source + "." + TABLE);
        if (connection.capabilities().deniesTables()) {
            clients.interruptedBy(() -> {
                driver.press("deny-table");
                driver.choose("route-keyspace", source);
                driver.perform("form-proceed");
                assertThat(driver.asked()).contains("will fail");
                driver.row("routing-rules", TABLE + " \\| .* Leads to a denied table");
                driver.row("denied-tables", source + "\\." + TABLE + " \\| .* Queries fail");
                driver.perform("allow-table");
            });
        }
    }

    private Map<String, String> rules() throws ClusterException {
        return admin.routing()
                .routes()
                .only(TableMoves.rulesOf(TABLE, source, target))
                .rules();
    }

    private List<String> tablesOf(String keyspace) throws ClusterException {
        return admin
                .schemas()
                .baseTables(connection.topology().read().keyspace(keyspace).orElseThrow())
                .stream()
                .map(TableDefinition::name)
                .filter(name -> name.startsWith(TABLE))
                .toList();
    }

    /** All in the cluster that bears the name of the table or the workflow. */
    private Map<String, List<String>> traces() throws ClusterException {
        Map<String, List<String>> traces = new TreeMap<>();
        traces.put("rules", List.copyOf(rules().keySet()));
        for (String keyspace : List.of(source, target)) {
            Vschema.Keyspace vschema = admin.vschemas().get(keyspace);
            traces.put(keyspace + " tables", tablesOf(keyspace));
            traces.put(
                    keyspace + " VSchema",
                    Stream.concat(vschema.getTablesMap().keySet().stream(), vschema.getVindexesMap().keySet().stream())
                            .filter(name -> name.startsWith(NAME))
                            .sorted()
                            .toList());
            traces.put(
                    keyspace + " denied",
                    denied(keyspace).stream().map(Object::toString).toList());
        }
        return traces;
    }

    private List<DeniedTable> denied(String keyspace) throws ClusterException {
        return admin.deniedTables().of(keyspace).stream()
                .filter(denied -> denied.name().table().equals(TABLE))
                .toList();
    }

    private void removeObstacles() throws ClusterException {
        ddl(source, "DROP VIEW IF EXISTS " + OBSTACLE + "_view");
        ddl(target, "DROP TABLE IF EXISTS " + OBSTACLE);
    }

    /** Removes all that a journey made, wherever it stopped. */
    @Override
    public void close() throws ClusterException {
        Optional<Workflow> left = admin.workflows().list(List.of(source, target)).workflows().stream()
                .filter(each -> each.name().equals(NAME))
                .findFirst();
        if (left.isPresent() && left.get().traffic().allSwitched()) {
            var request = MoveTablesCompleteRequest.newBuilder()
                    .setTargetKeyspace(target)
                    .setWorkflow(NAME);
            connection.client().vtctld().call(stub -> stub.moveTablesComplete(request.build()));
        } else if (left.isPresent()) {
            List<String> all = TableMoves.rulesOf(TABLE, source, target);
            admin.routing().set(all, TableRoutes.leading(all, new RoutedName(source, TABLE)));
            var request = WorkflowDeleteRequest.newBuilder().setKeyspace(target).setWorkflow(NAME);
            connection.client().vtctld().call(stub -> stub.workflowDelete(request.build()));
        }
        admin.routing().set(TableMoves.rulesOf(TABLE, source, target), TableRoutes.NONE);
        removeObstacles();
        for (String keyspace : List.of(target, source)) {
            Vschema.Keyspace vschema = admin.vschemas().get(keyspace);
            admin.vschemas()
                    .replace(
                            keyspace,
                            vschema,
                            vschema.toBuilder()
                                    .removeTables(TABLE)
                                    .removeTables(SEQUENCE)
                                    .removeVindexes(Groundwork.vindexName(NAME, "xxhash"))
                                    .build());
            for (String table : tablesOf(keyspace)) {
                ddl(keyspace, "DROP TABLE " + table);
            }
            for (DeniedTable denied : denied(keyspace)) {
                admin.deniedTables().allow(denied);
            }
        }
    }
}
