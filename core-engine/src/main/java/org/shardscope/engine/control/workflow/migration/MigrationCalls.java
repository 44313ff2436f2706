package org.shardscope.engine.control.workflow.migration;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.vtctld.VtctldCalls;
import org.shardscope.engine.control.workflow.copy.WorkflowCallRegistry;
import org.shardscope.engine.gateway.schema.DdlStrategy;
import org.shardscope.engine.gateway.schema.ManagedChanges;
import org.shardscope.engine.gateway.schema.SchemaChanges;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.AlterMigration;
import org.shardscope.engine.value.SqlError;
import vtctldata.Vtctldata;
import vtctldata.Vtctldata.ApplySchemaRequest;
import vtctldata.Vtctldata.ApplySchemaResponse;
import vtctldata.Vtctldata.CancelSchemaMigrationResponse;
import vtctldata.Vtctldata.CleanupSchemaMigrationResponse;
import vtctldata.Vtctldata.CompleteSchemaMigrationResponse;
import vtctldata.Vtctldata.ForceCutOverSchemaMigrationResponse;
import vtctldata.Vtctldata.GetSchemaMigrationsRequest;
import vtctldata.Vtctldata.GetSchemaMigrationsResponse;
import vtctldata.Vtctldata.LaunchSchemaMigrationResponse;
import vtctldata.Vtctldata.RetrySchemaMigrationResponse;
import vtctldata.Vtctldata.SchemaMigration;
import vtctlservice.VtctldGrpc;

/** The vtctld calls that change schemas and steer migrations. */
public record MigrationCalls(LocalTopology topology, MigrationScheduler migrations) {
    private static final Pattern UUID_FORM = Pattern.compile("[0-9a-f]{8}(_[0-9a-f]{4}){3}_[0-9a-f]{12}");

    public void register(VtctldCalls vtctld) {
        WorkflowCallRegistry calls = new WorkflowCallRegistry(vtctld);
        calls.add(VtctldGrpc.getApplySchemaMethod(), this::apply);
        calls.add(VtctldGrpc.getGetSchemaMigrationsMethod(), this::list);
        calls.add(
                VtctldGrpc.getLaunchSchemaMigrationMethod(),
                request -> LaunchSchemaMigrationResponse.newBuilder()
                        .putAllRowsAffectedByShard(
                                control(request.getKeyspace(), request.getUuid(), AlterMigration.Command.LAUNCH))
                        .build());
        calls.add(
                VtctldGrpc.getCompleteSchemaMigrationMethod(),
                request -> CompleteSchemaMigrationResponse.newBuilder()
                        .putAllRowsAffectedByShard(
                                control(request.getKeyspace(), request.getUuid(), AlterMigration.Command.COMPLETE))
                        .build());
        calls.add(
                VtctldGrpc.getCancelSchemaMigrationMethod(),
                request -> CancelSchemaMigrationResponse.newBuilder()
                        .putAllRowsAffectedByShard(
                                control(request.getKeyspace(), request.getUuid(), AlterMigration.Command.CANCEL))
                        .build());
        calls.add(
                VtctldGrpc.getRetrySchemaMigrationMethod(),
                request -> RetrySchemaMigrationResponse.newBuilder()
                        .putAllRowsAffectedByShard(
                                control(request.getKeyspace(), request.getUuid(), AlterMigration.Command.RETRY))
                        .build());
        calls.add(
                VtctldGrpc.getCleanupSchemaMigrationMethod(),
                request -> CleanupSchemaMigrationResponse.newBuilder()
                        .putAllRowsAffectedByShard(
                                control(request.getKeyspace(), request.getUuid(), AlterMigration.Command.CLEANUP))
                        .build());
        calls.add(
                VtctldGrpc.getForceCutOverSchemaMigrationMethod(),
                request -> ForceCutOverSchemaMigrationResponse.newBuilder()
                        .putAllRowsAffectedByShard(
                                control(request.getKeyspace(), request.getUuid(), AlterMigration.Command.FORCE_CUTOVER))
                        .build());
    }

    /** Every statement is read before any is run. */
    private ApplySchemaResponse apply(ApplySchemaRequest request) {
        Keyspace keyspace = topology.catalog().keyspace(request.getKeyspace());
        DdlStrategy strategy = DdlStrategy.parse(request.getDdlStrategy());
        String context =
                request.getMigrationContext().isEmpty() ? "vtctl:" + UUID.randomUUID() : request.getMigrationContext();
        Dialect dialect = MigrationStatement.dialect(topology.catalog().server(), "");
        List<ManagedChanges.Submission> statements = request.getSqlList().stream()
                .flatMap(sql -> Script.splitFile(sql, dialect).stream())
                .map(piece -> new ManagedChanges.Submission(keyspace.name(), piece.text(), strategy, context, Map.of()))
                .toList();
        List<String> uuids = request.getUuidListList();
        if (statements.isEmpty()) {
            throw new IllegalArgumentException("sql has no statement");
        }
        if (!uuids.isEmpty()
                && (uuids.size() != statements.size() || !uuids.stream().allMatch(UUID_FORM.asMatchPredicate()))) {
            throw new IllegalArgumentException(
                    "uuid_list must have one UUID for each statement, in lower case with _ for -");
        }
        statements.stream()
                .filter(statement -> !(parse(statement) instanceof AlterMigration))
                .forEach(statement -> {
                    if (strategy.direct()) {
                        SchemaChanges.check(
                                new MigrationStatement(
                                                statement, topology.catalog().server())
                                        .ddl(),
                                keyspace,
                                topology.catalog());
                    } else {
                        migrations.check(statement);
                    }
                });
        ApplySchemaResponse.Builder response = ApplySchemaResponse.newBuilder();
        long changed = 0;
        for (int i = 0; i < statements.size(); i++) {
            ManagedChanges.Submission statement = statements.get(i);
            if (parse(statement) instanceof AlterMigration alter) {
                changed += migrations.control(keyspace.name(), alter)
                        / keyspace.shards().size();
            } else if (strategy.direct()) {
                runDirect(statement, i);
            } else {
                response.addUuidList(
                        uuids.isEmpty() ? migrations.submit(statement) : migrations.submit(statement, uuids.get(i)));
                changed++;
            }
        }
        return response.putAllRowsAffectedByShard(onEachShard(keyspace.name(), changed))
                .build();
    }

    private Statement parse(ManagedChanges.Submission statement) {
        return Parser.parse(
                statement.sql(),
                MigrationStatement.dialect(
                        topology.catalog().server(), statement.settings().getOrDefault("sql_mode", "")));
    }

    private void runDirect(ManagedChanges.Submission statement, int applied) {
        try (GatewaySession session = topology.gateway().openSession(statement.keyspace())) {
            session.execute(statement.sql());
        } catch (SqlError e) {
            String earlier = applied == 0
                    ? ""
                    : ". That was statement %s, and those before it were applied".formatted(applied + 1);
            throw new EngineException("%s (errno %s)%s".formatted(e.getMessage(), e.code(), earlier), e);
        }
    }

    private GetSchemaMigrationsResponse list(GetSchemaMigrationsRequest request) {
        topology.vschema(request.getKeyspace());
        Duration recent = WorkflowCallRegistry.duration(request.getRecent(), Duration.ZERO);
        long since = recent.isZero() ? 0 : Instant.now().minus(recent).getEpochSecond();
        List<SchemaMigration> found = migrations.reports(request.getKeyspace()).stream()
                .map(ShardMigrationReport::message)
                .filter(migration ->
                        request.getUuid().isEmpty() || request.getUuid().equals(migration.getUuid()))
                .filter(migration -> request.getMigrationContext().isEmpty()
                        || request.getMigrationContext().equals(migration.getMigrationContext()))
                .filter(migration -> request.getStatus() == SchemaMigration.Status.UNKNOWN
                        || request.getStatus() == migration.getStatus())
                .filter(migration -> migration.getRequestedAt().getSeconds() >= since)
                .toList();
        // Vitess asks each shard, so the limit counts on each.
        Map<String, Long> seen = new HashMap<>();
        GetSchemaMigrationsResponse.Builder response = GetSchemaMigrationsResponse.newBuilder();
        for (SchemaMigration migration :
                request.getOrder() == Vtctldata.QueryOrdering.DESCENDING ? found.reversed() : found) {
            long place = seen.merge(migration.getShard(), 1L, Long::sum) - request.getSkip();
            if (place > 0 && (request.getLimit() == 0 || place <= request.getLimit())) {
                response.addMigrations(migration);
            }
        }
        return response.build();
    }

    private Map<String, Long> control(String keyspace, String uuid, AlterMigration.Command command) {
        return onEachShard(keyspace, migrations.control(keyspace, uuid, command));
    }

    private Map<String, Long> onEachShard(String keyspace, long count) {
        return topology.catalog().keyspace(keyspace).shards().stream()
                .collect(Collectors.toMap(ShardId::name, _ -> count));
    }
}
