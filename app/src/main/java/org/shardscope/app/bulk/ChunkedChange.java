package org.shardscope.app.bulk;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Preconditions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.actions.Outcome;
import org.shardscope.app.actions.Stopped;
import org.shardscope.app.sqltext.ErrorTexts;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.KeyOrder;
import org.shardscope.client.schema.KeyOrder.Position;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.client.support.JobControl;
import org.shardscope.client.throttler.ThrottleGate;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableName;

/**
 * An UPDATE or DELETE that runs in chunks of the key, one shard after another, and remembers how far it has come.
 *
 * <p>A chunk's keys are read from its shard. Its statement goes to the keyspace, since one that is aimed at a shard
 * skips the lookup vindexes and the keys that a gateway keeps, and names the chunk's sharding keys, so that it reaches
 * that shard alone. A table with no known sharding key is walked through the gateway as a whole.
 */
public final class ChunkedChange {
    /** The name that the throttler's rules know it by. */
    public static final String THROTTLER_APP = "chunked-change";
    /** vtgate gives no more rows. */
    public static final int LARGEST_CHUNK = 10_000;

    private final ClusterClient client;
    private final String keyspace;
    private final BulkTable table;
    private final KeyOrder order;
    private final List<String> shardingKey;
    private final List<String> shards;
    private ChunkableStatement statement;
    private int shardsDone;
    private Optional<Position> after = Optional.empty();
    private long walkedOnShard;
    private long changed;
    private volatile boolean begun;
    private volatile boolean inDoubt;

    /** The rows that come next: how many, the last of them unless it ends the shard, their sharding keys as SQL, and one that should lie elsewhere. */
    private record Chunk(
            int rows, Optional<Position> last, Set<List<String>> shardingKeys, Optional<Position> misplaced) {}

    private ChunkedChange(
            ClusterClient client, String keyspace, ChunkableStatement statement, BulkTable table, KeyOrder order) {
        this.client = client;
        this.keyspace = keyspace;
        this.statement = statement;
        this.table = table;
        this.order = order;
        Optional<Table> spread = table.vschema()
                .filter(known -> known.kind() == Table.Kind.ORDINARY
                        && known.primaryVindex().vindex() instanceof ComputedVindex);
        shardingKey = spread.map(known -> known.primaryVindex().columns()).orElse(List.of());
        shards = spread.map(known -> known.shards().stream().map(ShardId::name).toList())
                .orElse(List.of(ThrottleGate.EVERY_SHARD));
    }

    /** Only reads. Refuses, by name, what chunks cannot do exactly. */
    public static ChunkedChange plan(ClusterClient client, String keyspace, String sql) throws ClusterException {
        BulkTable.requireWhole(client, keyspace);
        TableName name = ChunkableStatement.of(
                        sql, client.server().map(ParsedSql::dialectOf).orElse(Dialect.DEFAULT))
                .table()
                .name();
        BulkTable table = BulkTable.read(client, requireNonNullElse(name.schema(), keyspace), name.name());
        ChunkableStatement statement = ChunkableStatement.of(sql, table.dialect());
        KeyOrder order = KeyOrder.of(table.structure())
                .orElseThrow(() -> new ClusterException(
                        "Chunks need a primary key, or a unique key with no NULLs, and " + name + " has neither."));
        try (SqlSession session = client.openSession(keyspace)) {
            statement.check(table, order, session);
        }
        return new ChunkedChange(client, keyspace, statement, table, order);
    }

    public BulkTable table() {
        return table;
    }

    public boolean deletes() {
        return statement.tree() instanceof Statement.Delete;
    }

    public boolean reachesEveryRow() {
        return statement.where() == null
                || Rewriter.find(statement.where(), Expression.Column.class).isEmpty();
    }

    /** How it will go, as a sentence. */
    public String describe(int rows) {
        return "It walks %s by %s, %s at a time%s, and commits each chunk by itself."
                .formatted(
                        table.title(),
                        Words.list(order.columns().stream()
                                .map(TableStructure.Column::name)
                                .toList()),
                        Words.count(rows, "row"),
                        shards.size() > 1 ? ", on each of " + shards.size() + " shards in turn" : "");
    }

    /** Whether it has stopped part of the way. {@link #run} then goes on from there. */
    public boolean isPartlyDone() {
        return begun && shardsDone < shards.size();
    }

    /** Whether a chunk may or may not have taken effect, so that nothing can go on from there. */
    public boolean isInDoubt() {
        return inDoubt;
    }

    /** Returns what it did, as a sentence. One run at a time. */
    public String run(int rows, JobControl control, Consumer<String> listener) throws Stopped {
        Preconditions.checkState(!inDoubt, "A chunk's outcome is unknown");
        JobProgress progress =
                new JobProgress(control, new ThrottleGate(client, table.keyspace(), THROTTLER_APP), listener);
        try (StepSession gateway = new StepSession(client, keyspace)) {
            if (!begun) {
                try (StepSession home = new StepSession(client, table.keyspace())) {
                    statement = home.attempt(session -> statement.withClockStopped(session, table));
                }
            }
            for (; shardsDone < shards.size(); shardsDone++) {
                walk(shards.get(shardsDone), rows, gateway, progress);
            }
            return Words.count(changed, "row") + " " + pastTense() + ".";
        } catch (SqlFailure e) {
            throw stopped(
                    Outcome.Kind.FAILED,
                    "Error " + e.code() + ".",
                    ErrorTexts.withoutStatement(Words.reason(e)) + "\n");
        }
    }

    private void walk(String shard, int rows, StepSession gateway, JobProgress progress) throws SqlFailure, Stopped {
        try (StepSession reader = new StepSession(client, table.keyspace() + (shard.isEmpty() ? "" : ":" + shard))) {
            long estimate = reader.attempt(this::estimatedRows);
            do {
                if (!progress.mayWrite(shard, standing(shard, estimate))) {
                    throw stopped(Outcome.Kind.STOPPED, "It was stopped.", "");
                }
                Chunk chunk = reader.attempt(session -> next(session, rows));
                if (chunk.rows() > 0) {
                    apply(chunk, gateway);
                }
                walkedOnShard += chunk.rows();
                after = chunk.last();
            } while (after.isPresent());
            walkedOnShard = 0;
        }
    }

    private Chunk next(SqlSession session, int rows) throws SqlFailure {
        List<String> terms = new ArrayList<>(statement.termsOn(order));
        terms.add(order.between(after, Optional.empty()));
        List<Position> positions = new ArrayList<>();
        List<Position> misplaced = new ArrayList<>();
        Set<List<String>> keys = new LinkedHashSet<>();
        session.run(
                "SELECT %s%s FROM %s WHERE %s ORDER BY %s LIMIT %s"
                        .formatted(
                                shardingKey.stream()
                                        .map(name -> SqlSession.quoteName(name) + ", ")
                                        .collect(joining()),
                                order.selected(),
                                table.sqlName(),
                                String.join(" AND ", terms),
                                order.orderBy(),
                                rows),
                new ResultSink() {
                    private List<ResultColumn> columns = List.of();

                    @Override
                    public void columns(List<ResultColumn> given) {
                        columns = given;
                    }

                    @Override
                    public void row(byte[] @Nullable [] row) {
                        positions.add(order.read(row, shardingKey.size()));
                        if (!shardingKey.isEmpty() && !belongsOn(shards.get(shardsDone), row)) {
                            misplaced.add(positions.getLast());
                        }
                        keys.add(IntStream.range(0, shardingKey.size())
                                .mapToObj(i -> literal(columns.get(i), row[i]))
                                .toList());
                    }
                });
        return new Chunk(
                positions.size(),
                positions.size() < rows ? Optional.empty() : Optional.of(positions.getLast()),
                keys,
                misplaced.stream().findFirst());
    }

    /** As a client writes it, which is what a vindex has hashed. */
    private static String literal(ResultColumn column, byte @Nullable [] cell) {
        return cell == null
                ? "NULL"
                : switch (column.kind()) {
                    case NUMBER -> new BigDecimal(column.text(cell)).toPlainString();
                    case BINARY -> "X'" + HexFormat.of().formatHex(cell) + "'";
                    case TEXT -> SqlSession.quoteText(column.text(cell));
                };
    }

    private void apply(Chunk chunk, StepSession gateway) throws SqlFailure, Stopped {
        String rows = order.between(after, chunk.last())
                + (shardingKey.isEmpty() ? "" : " AND " + among(chunk.shardingKeys()));
        if (chunk.misplaced().isPresent()) {
            // It would be passed over, or a row with its keys on the right shard would be changed twice.
            throw stopped(
                    Outcome.Kind.FAILED,
                    "Shard " + shards.get(shardsDone) + " holds a row whose sharding key does not lead there.",
                    "It is " + order.at(chunk.misplaced().get()) + ". The data checks of Health find all such rows.\n");
        }
        try {
            changed += gateway.commit(statement.within(rows, table.dialect()));
            begun = true;
        } catch (StepSession.InDoubt e) {
            begun = true;
            inDoubt = true;
            throw stopped(
                    Outcome.Kind.UNKNOWN,
                    "The COMMIT of one more chunk failed, so it may or may not have taken effect.",
                    Words.reason(e) + "\nThat chunk is " + order.between(after, chunk.last()) + ".\n");
        }
    }

    private String among(Set<List<String>> keys) {
        if (shardingKey.size() == 1 && !keys.contains(List.of("NULL"))) {
            return keys.stream()
                    .map(List::getFirst)
                    .collect(joining(", ", SqlSession.quoteName(shardingKey.getFirst()) + " IN (", ")"));
        }
        return keys.stream()
                .map(key -> IntStream.range(0, key.size())
                        .mapToObj(i -> SqlSession.quoteName(shardingKey.get(i))
                                + (key.get(i).equals("NULL") ? " IS " : " = ")
                                + key.get(i))
                        .collect(joining(" AND ")))
                .collect(joining(" OR ", "(", ")"));
    }

    /** Whether a statement that names the row's sharding key goes to this shard. The row starts with that key. */
    private boolean belongsOn(String shard, byte[] @Nullable [] row) {
        Table routed = table.vschema().orElseThrow();
        List<VindexValue> key = IntStream.range(0, shardingKey.size())
                .mapToObj(i -> ColumnValues.ofCell(routed.column(shardingKey.get(i)), row[i]))
                .toList();
        KeyspaceId id = ((ComputedVindex) routed.primaryVindex().vindex()).map(key);
        return id != null && routed.keyspace().shardFor(id).name().equals(shard);
    }

    /** 0 where the server's figure would not be of the rows that are walked. */
    private long estimatedRows(SqlSession session) throws SqlFailure {
        boolean oneServer =
                table.vschema().isPresent() || !client.capabilities().sharded();
        return !oneServer || !statement.termsOn(order).isEmpty()
                ? 0
                : TextRows.read(session, "SHOW TABLE STATUS LIKE " + SqlSession.quoteText(table.name())).stream()
                        .filter(row -> row.getFirst().equals(table.name())
                                && !row.get(4).isEmpty())
                        .mapToLong(row -> Long.parseLong(row.get(4)))
                        .sum();
    }

    private String standing(String shard, long estimate) {
        return "%s%s %s, %s%s walked."
                .formatted(
                        shard.isEmpty() ? "" : "Shard %s (%s of %s): ".formatted(shard, shardsDone + 1, shards.size()),
                        Words.count(changed, "row"),
                        pastTense(),
                        Words.whole(walkedOnShard),
                        estimate > walkedOnShard ? " of about " + Words.whole(estimate) : "");
    }

    private String pastTense() {
        return deletes() ? "deleted" : "changed";
    }

    private Stopped stopped(Outcome.Kind kind, String why, String cause) {
        List<String> done = new ArrayList<>();
        if (shardsDone > 0) {
            done.add("all of " + String.join(", ", shards.subList(0, shardsDone)));
        }
        String shard = shards.get(shardsDone);
        after.ifPresent(
                last -> done.add("the rows" + (shard.isEmpty() ? "" : " of " + shard) + " up to " + order.at(last)));
        String count =
                why + " " + Words.count(changed, "row") + " " + pastTense() + (changed == 0 ? "." : ", for good.");
        String place = done.isEmpty() ? "" : " Done: " + String.join(", and ", done) + ".";
        // The audit log is all that is left once the window has closed, but it may not have a key such as an address.
        return order.columns().stream().allMatch(column -> column.type().endsWith("int"))
                ? new Stopped(kind, count + place, cause)
                : new Stopped(kind, count, (cause + place).strip());
    }
}
