package org.shardscope.client.admin.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.VtctldException;
import org.shardscope.client.admin.schema.Migration.ShardRun;
import org.shardscope.client.admin.schema.Migration.State;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import vtctldata.Vtctldata.ApplySchemaRequest;
import vtctldata.Vtctldata.ApplySchemaResponse;
import vtctldata.Vtctldata.GetSchemaMigrationsRequest;
import vtctldata.Vtctldata.QueryOrdering;
import vtctldata.Vtctldata.SchemaMigration;

/** Submits schema changes, and follows and steers the online ones. */
public final class Migrations {
    /** Each shard gives its newest this many, which keeps the reply of hundreds of shards within gRPC's limit. */
    private static final int ROWS_PER_REPLY = 6_000;

    private static final int MOST_PER_SHARD = 200;

    private final ClusterClient client;

    public Migrations(ClusterClient client) {
        this.client = client;
    }

    /** The ids of the migrations that it began; none for a direct change, which is done when this returns. */
    public List<String> submit(SchemaChange change) throws ClusterException {
        return apply(change.keyspace(), change.statements(), change.strategy(), Wire.BULK_DEADLINE)
                .getUuidListList();
    }

    /** The same through the gateway, which alone can aim at one shard, or on a plain server. A failure says which statement it was. */
    public List<String> submitBySql(SchemaChange change, Optional<String> shard) throws ClusterException {
        List<String> ids = new ArrayList<>();
        try (SqlSession session =
                client.openSession(change.keyspace() + shard.map(":"::concat).orElse(""))) {
            if (client.capabilities().sharded()) {
                session.execute(
                        "SET @@ddl_strategy = "
                                + SqlSession.quoteText(change.strategy().flags()),
                        0);
            }
            List<String> statements = change.statements();
            for (int i = 0; i < statements.size(); i++) {
                try {
                    session.stream(statements.get(i), row -> ids.add(new String(row[0], UTF_8)));
                } catch (SqlFailure e) {
                    throw new ClusterException(
                            "Statement %s of %s %s%s %s"
                                    .formatted(
                                            i + 1,
                                            statements.size(),
                                            e.connectionLost() ? "may still be running" : "failed",
                                            i == 0 ? "." : ", and those before it stand.",
                                            e.getMessage()),
                            e);
                }
            }
        }
        return ids;
    }

    private ApplySchemaResponse apply(
            String keyspace, List<String> statements, SchemaChange.Strategy strategy, Duration deadline)
            throws ClusterException {
        var request = ApplySchemaRequest.newBuilder()
                .setKeyspace(keyspace)
                .addAllSql(statements)
                .setDdlStrategy(strategy.flags())
                .setWaitReplicasTimeout(Wire.duration(Duration.ofSeconds(10)));
        if (!client.address().callerId().isEmpty()) {
            request.getCallerIdBuilder().setPrincipal(client.address().callerId());
        }
        try {
            return client.vtctld().call(deadline, stub -> stub.applySchema(request.build()));
        } catch (VtctldException e) {
            Optional<String> explained = ShardFailures.explain(String.valueOf(e.getMessage()));
            throw explained.isPresent() ? new ClusterException(explained.get(), e) : e;
        }
    }

    /** The keyspace's latest migrations, the newest first. */
    public List<Migration> of(Keyspace keyspace) throws ClusterException {
        var request = GetSchemaMigrationsRequest.newBuilder()
                .setKeyspace(keyspace.name())
                .setOrder(QueryOrdering.DESCENDING)
                .setLimit(Math.clamp(
                        ROWS_PER_REPLY / Math.max(1, keyspace.shards().size()), 5, MOST_PER_SHARD))
                .build();
        Set<String> serving = keyspace.servingShards().stream().map(Shard::name).collect(Collectors.toSet());
        return client.vtctld().call(stub -> stub.getSchemaMigrations(request)).getMigrationsList().stream()
                .collect(Collectors.groupingBy(SchemaMigration::getUuid, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(rows -> fold(rows, serving))
                .sorted(Comparator.comparing(
                        migration -> migration.submitted().orElse(Instant.EPOCH), Comparator.reverseOrder()))
                .toList();
    }

    private static Migration fold(List<SchemaMigration> rows, Set<String> serving) {
        SchemaMigration first = rows.getFirst();
        return new Migration(
                first.getKeyspace(),
                first.getUuid(),
                first.getTable(),
                first.getMigrationStatement(),
                (first.getStrategy().name().toLowerCase(Locale.ROOT) + " " + first.getOptions()).strip(),
                rows.stream()
                        .flatMap(row -> Wire.instant(row.getAddedAt()).stream())
                        .min(Comparator.naturalOrder()),
                rows.stream()
                        .map(row -> run(row, serving.contains(row.getShard())))
                        .sorted(Comparator.comparing(ShardRun::shard))
                        .toList());
    }

    private static ShardRun run(SchemaMigration row, boolean serving) {
        State state = state(row);
        boolean copied = state == State.COMPLETE || state == State.AWAITING_COMPLETION;
        return new ShardRun(
                row.getShard(),
                serving,
                state,
                copied ? 1 : Math.clamp(row.getProgress() / 100.0, 0, 1),
                row.getRowsCopied(),
                state == State.RUNNING && row.getEtaSeconds() > 0
                        ? Optional.of(Duration.ofSeconds(row.getEtaSeconds()))
                        : Optional.empty(),
                row.getPostponeCompletion(),
                !row.getArtifacts().isEmpty()
                        && Wire.instant(row.getCleanedUpAt()).isEmpty(),
                row.getMessage().isEmpty() && !state.ended() ? row.getStage() : row.getMessage());
    }

    private static State state(SchemaMigration row) {
        boolean waiting = row.getPostponeCompletion() && row.getReadyToComplete();
        return switch (row.getStatus()) {
            case REQUESTED, QUEUED, READY ->
                row.getPostponeLaunch() ? State.AWAITING_LAUNCH : waiting ? State.AWAITING_COMPLETION : State.QUEUED;
            case RUNNING -> waiting ? State.AWAITING_COMPLETION : State.RUNNING;
            case COMPLETE -> State.COMPLETE;
            case CANCELLED -> State.CANCELLED;
            case FAILED -> State.FAILED;
            default -> State.UNKNOWN;
        };
    }

    /**
     * Gives the command to every shard. vtctld's own calls for these send the same statement, but before Vitess 22 they
     * take no caller id.
     *
     * @throws ClusterException also if it changed nothing on any, which vtctld counts as success
     */
    public void command(Migration migration, MigrationCommand command) throws ClusterException {
        String statement = "alter vitess_migration " + quotedId(migration) + " " + command.keywords();
        if (apply(migration.keyspace(), List.of(statement), SchemaChange.Strategy.DIRECT, Wire.CHANGE_DEADLINE)
                .getRowsAffectedByShardMap()
                .values()
                .stream()
                .noneMatch(rows -> rows > 0)) {
            throw new ClusterException(
                    "No shard changed: each has been told already, or is no longer in a state that allows this.");
        }
    }

    /** Begins a migration that undoes a completed one, and returns its id. */
    public List<String> revert(Migration migration) throws ClusterException {
        String statement = "revert vitess_migration " + quotedId(migration);
        return submit(new SchemaChange(migration.keyspace(), List.of(statement), SchemaChange.Strategy.ONLINE));
    }

    private static String quotedId(Migration migration) {
        return SqlSession.quoteText(migration.uuid());
    }
}
