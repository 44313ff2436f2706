package org.shardscope.engine.columnar;

import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.plan.context.ColumnEncoding;
import org.shardscope.engine.plan.context.StoredTable;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** Reads all of a table's rows from a server into a new table of the column store, on a thread of its own. */
final class InitialCopy {
    /** Copies compete with the servers for the machine. */
    private static final Semaphore AT_ONCE = new Semaphore(2, true);

    private final ColumnDatabase database;
    private final ServerAddress source;
    private final StoredTable layout;
    private final String target;

    private volatile @Nullable ServerConnection reading;
    private volatile boolean cancelled;
    private volatile long rows;
    private volatile @Nullable Exception failure;
    private volatile boolean done;

    /** {@code source} names the table's database. */
    InitialCopy(ColumnDatabase database, ServerAddress source, StoredTable layout, String target, Runnable whenDone) {
        this.database = database;
        this.source = source;
        this.layout = layout;
        this.target = target;
        Consumer<@Nullable Exception> finish = outcome -> {
            failure = outcome;
            done = true;
            whenDone.run();
        };
        Worker.once(
                "learner-copy",
                () -> {
                    AT_ONCE.acquireUninterruptibly();
                    try {
                        copy();
                    } finally {
                        AT_ONCE.release();
                    }
                    finish.accept(null);
                },
                cause -> finish.accept(cause instanceof Exception known ? known : new IllegalStateException(cause)));
    }

    private void copy() throws SQLException {
        if (cancelled) {
            return;
        }
        int[] cells = IntStream.range(0, layout.columns().size()).toArray();

        String columns = layout.columns().stream()
                .map(column -> {
                    String name = Printer.identifier(column.name());
                    return column.encoding(database.collations) == ColumnEncoding.Plain.DOUBLE
                            ? CellForm.widened(name)
                            : name;
                })
                .collect(Collectors.joining(", "));
        try (ServerConnection server = ServerConnection.open(source);
                DuckDBConnection store = database.connect()) {
            reading = server;
            if (cancelled) {
                return;
            }
            server.update("SET time_zone = '+00:00', sql_mode = ''");
            ColumnDatabase.run(store, "BEGIN");
            ColumnDatabase.run(
                    store, "CREATE TABLE " + target + ColumnAppender.definition(layout.columns(), database.collations));
            try (ColumnAppender writer = new ColumnAppender(store, target, layout.columns(), database.collations)) {
                RowStream all =
                        (RowStream) server.execute("SELECT " + columns + " FROM " + Printer.identifier(layout.name()));
                long count = 0;
                for (Row row = all.next(); row != null && !cancelled; row = all.next()) {
                    writer.write(row, cells);
                    rows = ++count;
                }
            }
            ColumnDatabase.run(store, cancelled ? "ROLLBACK" : "COMMIT");
        }
    }

    boolean isDone() {
        return done;
    }

    @Nullable
    Exception failure() {
        return failure;
    }

    long rows() {
        return rows;
    }

    /** A table that was committed just before this is an orphan, which the next opening of the store drops. */
    void cancel() {
        cancelled = true;
        // A server that hangs would otherwise keep this copy's turn from all others.
        Optional.ofNullable(reading).ifPresent(ServerConnection::abort);
    }
}
