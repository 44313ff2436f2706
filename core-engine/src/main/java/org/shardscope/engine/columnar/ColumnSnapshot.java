package org.shardscope.engine.columnar;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBConnection;
import org.shardscope.collations.Collations;
import org.shardscope.engine.binlog.Commit;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.plan.column.Translator;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.context.StoredColumn;
import org.shardscope.engine.plan.context.StoredTable;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.operator.TableAccess;
import org.shardscope.engine.tablet.query.Timings;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** One statement's unchanging view of the column store. */
public final class ColumnSnapshot implements AutoCloseable {
    private static final long CANCEL_POLL_MILLIS = 50;

    /** DuckDB computes on the thread that calls it, which would leave the session's unable to notice a KILL. */
    private static final ExecutorService WORKERS = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("learner-query").factory());

    private final ColumnDatabase database;
    private final DuckDBConnection connection;
    private final Collations collations;
    private final PublishedState.View view;

    private final Function<ShardId, Timings> timings;
    /** By stored table, the SQL for its rows with the unmerged commits laid over them. */
    private final Map<String, String> overlays = new HashMap<>();

    private Duration waited = Duration.ZERO;
    private int results;

    ColumnSnapshot(ColumnDatabase database, PublishedState published, Function<ShardId, Timings> timings) {
        this.database = database;
        this.timings = timings;
        this.collations = database.collations;

        try {
            connection = database.connect();
        } catch (SQLException e) {
            throw Store.unavailable(String.valueOf(e.getMessage()));
        }
        try {
            view = published.openSnapshot(connection);
        } catch (SQLException e) {
            // An open connection would keep a store that has failed from being opened afresh.
            close();
            throw Store.unavailable(String.valueOf(e.getMessage()));
        }
    }

    PublishedState.View view() {
        return view;
    }

    /** How long the learners took to reach the read index. */
    public Duration waited() {
        return waited;
    }

    void waitedSince(long startNanos) {
        waited = Duration.ofNanos(System.nanoTime() - startNanos);
    }

    /** Lays each table's commits over its stored rows, for this snapshot alone. */
    void overlay(ShardId shard, Map<String, List<Commit>> commits) {
        Map<String, ShardView.Table> tables =
                Objects.requireNonNull(view.shards().get(shard)).tables();
        try {
            for (var entry : commits.entrySet()) {
                if (!entry.getValue().isEmpty() && tables.get(entry.getKey()) instanceof ShardView.Ready table) {
                    overlays.put(table.stored(), overlay(table.layout(), table.stored(), entry.getValue()));
                }
            }
        } catch (SQLException | ColumnAppender.Unstorable e) {
            throw Store.unavailable(String.valueOf(e.getMessage()));
        }
    }

    private String overlay(StoredTable layout, String stored, List<Commit> commits) throws SQLException {
        Changes changes = new Changes(layout, connection, collations);
        for (Commit commit : commits) {
            commit.forEachChange(change -> {
                if (change.table().name().equals(layout.name())) {
                    changes.add(change, false);
                }
            });
        }
        String sql = "SELECT * FROM " + stored;
        if (changes.removesRows()) {
            changes.listRemoved(stored + "_removed");
            sql += " AS t ANTI JOIN " + stored + "_removed AS k ON " + Changes.sameKey(layout);
        }
        if (changes.addsRows()) {
            ColumnDatabase.run(
                    connection,
                    "CREATE TEMPORARY TABLE " + stored + "_added"
                            + ColumnAppender.definition(layout.columns(), collations));
            var _ = changes.appendAdded(stored + "_added");
            sql += " UNION ALL BY NAME SELECT * FROM " + stored + "_added";
        }
        return sql;
    }

    /** Takes the rows of a table that is read from the row store. */
    public void load(TableAccess access, RowStream rows) {
        String table = "#" + access.alias();
        int[] cells = IntStream.range(0, access.columns().size()).toArray();
        try {
            ColumnDatabase.run(
                    connection,
                    "CREATE TEMPORARY TABLE " + StoredColumn.quote(table)
                            + ColumnAppender.definition(access.columns(), collations));
            try (ColumnAppender writer = new ColumnAppender(connection, table, access.columns(), collations)) {
                for (Row row = rows.next(); row != null; row = rows.next()) {
                    writer.write(row, cells);
                }
            }
        } catch (SQLException | ColumnAppender.Unstorable e) {
            throw Store.unavailable(String.valueOf(e.getMessage()));
        }
    }

    /** Runs the query, and has {@code reader} take its rows on another thread. */
    public <T> T read(PlanOperator.ColumnQuery query, Function<RowStream, T> reader, Runnable checkCancelled) {
        String sql = query.accesses().stream()
                        .filter(access -> access.rows() == null)
                        .map(access ->
                                Translator.relation(access.alias()) + " AS NOT MATERIALIZED (" + shardsOf(access) + ")")
                        .collect(Collectors.joining(", ", "WITH ", " "))
                + query.sql();
        long start = System.nanoTime();
        String result = "result_" + ++results;
        try (Statement statement = connection.createStatement()) {
            Future<T> work = WORKERS.submit(() -> {
                // The driver cannot cancel a query once its rows stream, so they are all computed first.
                statement.execute("CREATE TEMPORARY TABLE " + result + " AS " + sql);
                return reader.apply(new ResultRows(statement.executeQuery("FROM " + result), query.outputs()));
            });
            return await(work, statement, checkCancelled);
        } catch (SQLException e) {
            throw database.blamesFile(e)
                    ? Store.unavailable(
                            String.valueOf(Throwables.getRootCause(e).getMessage()))
                    : ResultRows.failure(e);
        } finally {
            long nanos = System.nanoTime() - start;
            query.accesses().stream()
                    .filter(access -> access.rows() == null)
                    .flatMap(access -> access.shards().stream())
                    .distinct()
                    .forEach(shard -> timings.apply(shard).record("Select", nanos));
        }
    }

    private static <T> T await(Future<T> work, Statement statement, Runnable checkCancelled) throws SQLException {
        SqlError killed = null;
        while (true) {
            try {
                return Uninterruptibles.getUninterruptibly(work, CANCEL_POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException _) {
                try {
                    checkCancelled.run();
                } catch (SqlError e) {
                    killed = e;
                    statement.cancel();
                }
            } catch (ExecutionException e) {
                if (killed != null || e.getCause() instanceof SqlError) {
                    throw killed != null ? killed : (SqlError) Objects.requireNonNull(e.getCause());
                }
                throw new SQLException(e.getCause());
            }
        }
    }

    private String shardsOf(TableAccess access) {
        StringJoiner union = new StringJoiner(" UNION ALL BY NAME ");
        for (ShardId shard : access.shards()) {
            ShardView.Table table = Objects.requireNonNull(view.shards().get(shard))
                    .tables()
                    .get(access.table().name());
            if (!(table instanceof ShardView.Ready ready
                    && ready.layout().columns().containsAll(access.columns()))) {
                throw Store.unavailable(access.table() + " "
                        + (table instanceof ShardView.Absent absent ? absent.reason() : "is being copied"));
            }
            union.add(overlays.getOrDefault(ready.stored(), "SELECT * FROM " + ready.stored()));
        }
        return union.toString();
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw ResultRows.failure(e);
        }
    }
}
