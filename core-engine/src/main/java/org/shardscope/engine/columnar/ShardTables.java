package org.shardscope.engine.columnar;

import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.shardscope.engine.binlog.Commit;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.sql.TableChanges;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;
import org.shardscope.engine.wire.Sockets;

/** The tables that one learner holds, is copying, or has refused. */
final class ShardTables {
    private static final System.Logger LOG = System.getLogger(ShardTables.class.getName());

    /** All learners wait for a survey. One that is cut short keeps what it has found. */
    private static final Duration SURVEY_LIMIT = Duration.ofSeconds(10);

    private final LearnerContext place;
    private final Ledger ledger;
    private final Map<String, FollowedTable> tables = new HashMap<>();
    private final Map<String, String> refused = new HashMap<>();
    /** For a table whose copy is merged, the first cut that lies after the copy's snapshot. */
    private final Map<String, Long> readyAt = new HashMap<>();

    private boolean surveyed;

    ShardTables(LearnerContext place, Ledger ledger) throws SQLException {
        this.place = place;
        this.ledger = ledger;
        for (Ledger.Entry entry : ledger.tables()) {
            tables.put(entry.layout().name(), FollowedTable.reopen(entry.layout(), entry.stored(), place));
        }
    }

    void apply(Commit commit) throws SQLException {
        for (Commit.LoggedStatement statement : commit.statements()) {
            TableChanges changes = new TableChanges(statement.sql(), statement.database());
            if (!changes.isEmpty()) {
                // A new index leaves a followed table as it is, and may be the key that a refused one lacked.
                dropIf(table -> changes.includes(new TableName(ledger.shard().keyspace(), table))
                        && !(changes.onlyAddsIndex() && tables.containsKey(table)));
            }
        }
        if (commit.tables().stream().anyMatch(tables::containsKey)) {
            commit.forEachChange(change -> {
                FollowedTable table = tables.get(change.table().name());
                if (table != null) {
                    guarded(table, () -> table.apply(change));
                }
            });
        }
    }

    void flush() {
        List.copyOf(tables.values()).forEach(table -> guarded(table, table::flush));
    }

    private interface Step {
        void run() throws SQLException;
    }

    private void guarded(FollowedTable table, Step step) {
        try {
            try {
                step.run();
            } catch (ColumnAppender.Unstorable e) {
                refuse(table, e);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void refuse(FollowedTable table, Exception cause) throws SQLException {
        dropIf(table.layout.name()::equals);
        refused.put(table.layout.name(), String.valueOf(cause.getMessage()));
    }

    /** The next survey copies those of them that are still wanted. */
    void dropIf(Predicate<String> affected) throws SQLException {
        surveyed = false;
        refused.keySet().removeIf(affected);
        readyAt.keySet().removeIf(affected);
        for (FollowedTable table : List.copyOf(tables.values())) {
            if (affected.test(table.layout.name())) {
                tables.remove(table.layout.name());
                ledger.remove(table);
                table.drop();
            }
        }
    }

    /** Drops the tables whose copy is not merged, so that the next survey starts it again. */
    void dropCopies() throws SQLException {
        Set<String> copying = tables.values().stream()
                .filter(table -> table.copy() != null)
                .map(table -> table.layout.name())
                .collect(Collectors.toSet());
        dropIf(copying::contains);
    }

    /** Those whose copy has ended. Ask before the transaction begins, or it may not see the copy. */
    List<FollowedTable> copied() {
        return tables.values().stream()
                .filter(table -> table.copy() instanceof InitialCopy copy && copy.isDone())
                .toList();
    }

    /** {@code nextCut} is the number of a cut that has yet to be taken. */
    void merge(List<FollowedTable> copied, long nextCut) throws SQLException {
        for (FollowedTable table : copied) {
            switch (Objects.requireNonNull(table.copy()).failure()) {
                case null -> {
                    table.mergeCopy();
                    readyAt.put(table.layout.name(), nextCut);
                }
                case SqlError passing -> {
                    LOG.log(System.Logger.Level.DEBUG, "the copy of " + table.layout.name() + " starts again", passing);
                    dropIf(table.layout.name()::equals);
                }
                case ColumnAppender.Unstorable value -> refuse(table, value);
                case Exception other
                when place.database().blamesFile(other) -> place.database().requireSound();
                case Exception other -> refuse(table, new Survey.Refusal("could not be copied: " + other.getMessage()));
            }
        }
    }

    /** The learner stands at this cut, so any read from now on sees all that it has applied. */
    void reached(long cut, LearnerSource source, ServerAddress primary) throws SQLException {
        for (FollowedTable table : tables.values()) {
            if (readyAt.getOrDefault(table.layout.name(), Long.MAX_VALUE) <= cut) {
                readyAt.remove(table.layout.name());
                table.markReady();
                ledger.add(table);
            }
        }
        if (!surveyed) {
            survey(source, primary);
        }
    }

    private void survey(LearnerSource source, ServerAddress primary) throws SQLException {
        Future<?> deadline = null;
        try (ServerConnection server = ServerConnection.open(primary)) {
            deadline = Sockets.closeAfter(SURVEY_LIMIT, server::abort);
            server.update("SET lock_wait_timeout = 1");
            Survey survey = new Survey(new SchemaReader(server, primary.database()));
            Set<String> wanted =
                    survey.tables().stream().filter(source::follows).collect(Collectors.toSet());
            dropIf(table -> !wanted.contains(table));
            for (String table : wanted) {
                try {
                    if (!tables.containsKey(table) && !refused.containsKey(table)) {
                        tables.put(table, FollowedTable.copy(survey.layout(table), primary, place));
                    }
                } catch (Survey.Refusal reason) {
                    refused.put(table, String.valueOf(reason.getMessage()));
                }
            }
            surveyed = true;
        } catch (SqlError e) {
            LOG.log(System.Logger.Level.DEBUG, "the survey of " + ledger.shard() + " will be made again", e);
        } finally {
            if (deadline != null) {
                deadline.cancel(false);
            }
        }
    }

    /** Whether only a further cut brings it on. */
    boolean awaitsCut() {
        return !surveyed || !readyAt.isEmpty();
    }

    /** Whether every table is ready or refused. */
    boolean isSettled() {
        return surveyed && tables.values().stream().allMatch(FollowedTable::isReady);
    }

    Map<String, ShardView.Table> view() {
        Map<String, ShardView.Table> view = new HashMap<>();
        refused.forEach((name, reason) -> view.put(name, new ShardView.Absent(reason)));
        tables.forEach((name, table) -> view.put(
                name,
                table.isReady()
                        ? new ShardView.Ready(table.layout, table.stored, table.rows())
                        : new ShardView.Absent("is being copied")));
        return view;
    }

    void abandon() {
        tables.values().forEach(FollowedTable::abandon);
    }
}
