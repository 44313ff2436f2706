package org.shardscope.app.health.data;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.shardscope.client.sql.SqlSession.quoteName;
import static org.shardscope.client.sql.SqlSession.quoteText;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.Fix;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.replication.ServerStatus;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.client.schema.KeyOrder;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.throttler.ThrottleGate;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.TabletType;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.sql.TableKey;

/** The data checks' way to the rows: chunks from a replica, and second looks on the primary. Each waits for the throttler. */
final class ShardReader implements AutoCloseable {
    static final String THROTTLER_APP = "shardscope-health";

    /** Half of what Vitess allows in a result. */
    static final int CHUNK_ROWS = 5000;

    private static final int CONDITIONS_AT_ONCE = 100;
    private static final long SMALL_TABLE = 100_000;
    private static final Duration USABLE_LAG = Duration.ofMinutes(1);
    private static final Duration TIME_TO_CATCH_UP = Duration.ofSeconds(3);

    interface Chunks {
        /** False ends the scan. */
        boolean take(List<ShardRow> rows) throws ClusterException;
    }

    private final ClusterFacts facts;
    private final ClusterSchema schema;
    private final Catalog catalog;
    private final ScanJob job;
    private final Map<String, SqlSession> sessions = new HashMap<>();
    private final Map<ShardId, String> scanTargets = new HashMap<>();
    private final Map<String, ThrottleGate> gates = new HashMap<>();
    private final Map<Table, TableStructure> structures = new HashMap<>();
    private ScanJob.Step step;

    ShardReader(ClusterFacts facts, ClusterSchema schema, ScanJob job, String check) throws ClusterException {
        this.facts = facts;
        this.schema = schema;
        this.job = job;
        catalog = schema.catalog();
        step = new ScanJob.Step(check, "", 0, 0, "");
    }

    ClusterFacts facts() {
        return facts;
    }

    ClusterSchema schema() {
        return schema;
    }

    Catalog catalog() {
        return catalog;
    }

    /** The statement that aims those after it at the shard's primary. */
    String use(ShardId shard) {
        return Fix.Draft.use(facts.target(shard));
    }

    /** A switch of traffic leaves a check looking at a side that has stood still since, and a copy can fall behind. */
    void requireUnmoved(Collection<Table> tables) throws ClusterException {
        ClusterSchema now = facts.client().hasVtctld() ? new ClusterSchema(new ClusterFacts(facts.client())) : schema;
        for (Table table : tables) {
            now.requireSettled(table);
            if (!placement(now.catalog(), table).equals(placement(catalog, table))) {
                throw new ClusterException(
                        "The shards or the VSchema entry of " + table + " changed during the check.");
            }
        }
    }

    private static List<Object> placement(Catalog catalog, Table table) {
        return catalog.findKeyspace(table.keyspace().name()) instanceof Keyspace keyspace
                ? List.of(
                        keyspace.shards(),
                        Optional.ofNullable(
                                keyspace.vschema().toProto().getTablesMap().get(table.name())))
                : List.of();
    }

    /** Empty unless the column holds text. */
    Optional<Collation> collation(Table table, Column column) throws ClusterException {
        var text = structure(table).column(column.name()).filter(TableStructure.Column::isText);
        return text.isEmpty()
                ? Optional.empty()
                : Optional.of(Collations.of(catalog.server())
                        .byName(text.get().collation())
                        .orElseThrow(() -> new ClusterException(
                                "Shardscope cannot compute " + text.get().collation() + ".")));
    }

    private TableStructure structure(Table table) throws ClusterException {
        TableStructure known = structures.get(table);
        if (known == null) {
            known = onSession(
                    facts.target(table.shards().getFirst()),
                    session -> new SchemaInspector(session).table(table.name()));
            structures.put(table, known);
        }
        return known;
    }

    /** The columns that tell a shard's rows apart. None if it has no such key. */
    List<Column> key(Table table) throws ClusterException {
        return KeyOrder.of(structure(table)).stream()
                .flatMap(order -> order.columns().stream())
                .map(column -> table.column(column.name()))
                .toList();
    }

    private long estimate(Table table, List<ShardId> shards) throws ClusterException {
        long rows = 0;
        for (ShardId shard : shards) {
            rows += facts.figures(shard).get(table.name()) instanceof ClusterFacts.TableFigures figures
                    ? figures.rows()
                    : 0;
        }
        return rows;
    }

    /** Whether reading all of it for each chunk would be bearable. */
    boolean isSmall(Table table) throws ClusterException {
        return estimate(table, table.shards()) <= SMALL_TABLE;
    }

    /** Reads the key and the wanted columns of every row, shard after shard. */
    void scan(Table table, List<ShardId> shards, List<Column> wanted, Chunks chunks) throws ClusterException {
        schema.requireSettled(table);
        Optional<KeyOrder> order = KeyOrder.of(structure(table));
        List<String> names = key(table).stream().map(Column::name).toList();
        Optional<TableKey> index =
                schema.keysWithout(table, names.size() > 1 ? Set.of("desc", "hash") : Set.of("hash")).stream()
                        .filter(key ->
                                key.unique() && key.whole() && key.columns().equals(names))
                        .findFirst();
        if (index.isEmpty() && !isSmall(table)) {
            throw new ClusterException((order.isEmpty()
                            ? table + " has no primary key"
                            : "No index of " + table + " has its rows in ascending key order")
                    + ", so each chunk would sort it.");
        }
        List<Column> columns =
                Stream.concat(key(table).stream(), wanted.stream()).distinct().toList();
        String from = " FROM " + quoteName(table.name())
                + index.map(key -> " FORCE INDEX (" + quoteName(key.name()) + ")")
                        .orElse("");
        long expected = estimate(table, shards);
        long read = 0;
        for (ShardId shard : shards) {
            Optional<KeyOrder.Position> after = Optional.empty();
            long before = read;
            List<byte[] @Nullable []> rows;
            do {
                tell(new ScanJob.Step(step.check(), table.toString(), read, expected, ""));
                rows = fromReplica(
                        shard,
                        order.isPresent()
                                ? "SELECT %s, %s%s WHERE %s ORDER BY %s LIMIT %s"
                                        .formatted(
                                                selected(columns),
                                                order.get().selected(),
                                                from,
                                                order.get().between(after, Optional.empty()),
                                                order.get().orderBy(),
                                                CHUNK_ROWS)
                                : "SELECT %s%s ORDER BY %1$s LIMIT %s, %s"
                                        .formatted(selected(columns), from, read - before, CHUNK_ROWS));
                read += rows.size();
                if (!chunks.take(wrap(shard, table, columns, rows))) {
                    return;
                }
                if (order.isPresent() && !rows.isEmpty()) {
                    after = Optional.of(order.get().read(rows.getLast(), columns.size()));
                }
            } while (rows.size() == CHUNK_ROWS);
        }
    }

    /** The distinct values of the rows that meet a condition, as a replica has them. A chunk at most. */
    List<ShardRow> probe(ShardId shard, Table table, List<Column> columns, String condition) throws ClusterException {
        return wrap(shard, table, columns, fromReplica(shard, distinct(table, columns, condition)));
    }

    List<ShardRow> probePrimary(ShardId shard, Table table, List<Column> columns, String condition)
            throws ClusterException {
        return wrap(shard, table, columns, fromPrimary(shard, distinct(table, columns, condition)));
    }

    private static String distinct(Table table, List<Column> columns, String condition) {
        return "SELECT DISTINCT %s FROM %s WHERE %s LIMIT %s"
                .formatted(selected(columns), quoteName(table.name()), condition, CHUNK_ROWS);
    }

    /** The first row that meets a condition on the primary. */
    Optional<ShardRow> find(ShardId shard, Table table, List<Column> columns, String condition)
            throws ClusterException {
        return wrap(
                        shard,
                        table,
                        columns,
                        fromPrimary(
                                shard,
                                "SELECT %s FROM %s WHERE %s LIMIT 1"
                                        .formatted(selected(columns), quoteName(table.name()), condition)))
                .stream()
                .findFirst();
    }

    /** With every column that an INSERT can give. */
    Optional<ShardRow> findWhole(ShardId shard, Table table, String condition) throws ClusterException {
        return find(
                shard,
                table,
                table.columns().stream().filter(column -> !column.generated()).toList(),
                condition);
    }

    /** Those for whose condition the primary has a row. The server is the judge of what is equal. */
    <T> Set<T> present(ShardId shard, Table table, List<T> sought, Function<T, String> condition)
            throws ClusterException {
        Set<T> present = new HashSet<>();
        for (List<T> some : Lists.partition(sought, CONDITIONS_AT_ONCE)) {
            byte[] @Nullable [] answers = fromPrimary(
                            shard,
                            some.stream()
                                    .map(each -> "EXISTS (SELECT 1 FROM %s WHERE %s)"
                                            .formatted(quoteName(table.name()), condition.apply(each)))
                                    .collect(joining(", ", "SELECT ", " LIMIT 1")))
                    .getFirst();
            for (int i = 0; i < some.size(); i++) {
                if (requireNonNull(answers[i])[0] == '1') {
                    present.add(some.get(i));
                }
            }
        }
        return present;
    }

    /** Those of one table's rows that their primaries have, just as they were read. */
    List<ShardRow> stillThere(List<ShardRow> rows) throws ClusterException {
        Set<ShardRow> there = new HashSet<>();
        for (List<ShardRow> own :
                rows.stream().collect(groupingBy(ShardRow::shard)).values()) {
            there.addAll(present(own.getFirst().shard(), own.getFirst().table(), own, ShardRow::condition));
        }
        return rows.stream().filter(there::contains).toList();
    }

    boolean hasTriggers(Table table) throws ClusterException {
        return !fromPrimary(
                        table.shards().getFirst(),
                        "SELECT 1 FROM information_schema.triggers WHERE event_object_schema = DATABASE() AND event_object_table = %s LIMIT 1"
                                .formatted(quoteText(table.name())))
                .isEmpty();
    }

    Duration patience() {
        return job.patience();
    }

    void rest(Duration time) {
        if (!job.control().proceedAfter(time)) {
            throw new CancellationException();
        }
    }

    private static String selected(List<Column> columns) {
        return columns.stream().map(CellSql::selected).collect(joining(", "));
    }

    private static List<ShardRow> wrap(
            ShardId shard, Table table, List<Column> columns, List<byte[] @Nullable []> rows) {
        return rows.stream()
                .map(cells -> new ShardRow(shard, table, columns, cells))
                .toList();
    }

    private List<byte[] @Nullable []> fromPrimary(ShardId shard, String sql) throws ClusterException {
        return read(shard, facts.target(shard), sql);
    }

    private List<byte[] @Nullable []> fromReplica(ShardId shard, String sql) throws ClusterException {
        String primary = facts.target(shard);
        if (!scanTargets.containsKey(shard)) {
            scanTargets.put(shard, primary + replicaType(shard));
        }
        String target = scanTargets.getOrDefault(shard, primary);
        try {
            return read(shard, target, sql);
        } catch (SqlFailure e) {
            if (target.equals(primary)) {
                throw e;
            }
            List<byte[] @Nullable []> rows = read(shard, primary, sql);
            scanTargets.put(shard, primary);
            return rows;
        }
    }

    /** The gateway picks any tablet of a type, so all of them must be following. A stopped one would hide new faults. */
    private String replicaType(ShardId id) throws ClusterException {
        for (Shard shard : facts.servingShards()) {
            if (shard.id().equals(id.keyspace() + "/" + id.name())) {
                ShardStatus status = facts.admin().tablets().status(shard);
                for (TabletType type : List.of(TabletType.RDONLY, TabletType.REPLICA)) {
                    List<TabletStatus> tablets = status.tablets().stream()
                            .filter(each -> each.tablet().type() == type)
                            .toList();
                    if (!tablets.isEmpty()
                            && tablets.stream()
                                    .allMatch(each -> !each.tablet().isLearner()
                                            && each.lag()
                                                    .filter(lag -> lag.compareTo(USABLE_LAG) <= 0)
                                                    .isPresent())) {
                        catchUp(
                                tablets,
                                status.primary()
                                        .flatMap(TabletStatus::server)
                                        .flatMap(ServerStatus::position)
                                        .orElse(GtidSet.NONE));
                        return "@" + type.name().toLowerCase(Locale.ROOT);
                    }
                }
            }
        }
        return "";
    }

    /** So that a check soon after a change sees it. Replicas that take longer are read as they are. */
    private void catchUp(List<TabletStatus> tablets, GtidSet wanted) throws ClusterException {
        Deadline deadline = Deadline.after(TIME_TO_CATCH_UP);
        for (TabletStatus tablet : tablets) {
            Optional<GtidSet> position = tablet.server().flatMap(ServerStatus::position);
            while (position.filter(own -> !own.includes(wanted)).isPresent() && !deadline.hasPassed()) {
                rest(Duration.ofMillis(50));
                position = facts.admin()
                        .tablets()
                        .server(tablet.tablet(), USABLE_LAG)
                        .position();
            }
        }
    }

    private List<byte[] @Nullable []> read(ShardId shard, String target, String sql) throws ClusterException {
        if (!gates.computeIfAbsent(
                        shard.keyspace(), keyspace -> new ThrottleGate(facts.client(), keyspace, THROTTLER_APP))
                .await(
                        shard.name(),
                        job.control(),
                        why -> tell(new ScanJob.Step(step.check(), step.table(), step.rows(), step.expected(), why)))) {
            throw new CancellationException();
        }
        return onSession(target, session -> {
            List<byte[] @Nullable []> rows = new ArrayList<>();
            session.stream(sql, rows::add);
            return rows;
        });
    }

    private interface Asking<T> {
        T ask(SqlSession session) throws SqlFailure;
    }

    /** A session may have timed out during a pause, so a lost one is opened again, once. */
    private <T> T onSession(String target, Asking<T> asking) throws SqlFailure {
        if (sessions.get(target) instanceof SqlSession open) {
            try {
                return asking.ask(open);
            } catch (SqlFailure e) {
                if (!e.connectionLost()) {
                    throw e;
                }
                open.close();
            }
        }
        SqlSession session = facts.open(target);
        sessions.put(target, session);
        return asking.ask(session);
    }

    private void tell(ScanJob.Step next) {
        step = next;
        job.progress().accept(next);
    }

    @Override
    public void close() {
        sessions.values().forEach(SqlSession::close);
    }
}
