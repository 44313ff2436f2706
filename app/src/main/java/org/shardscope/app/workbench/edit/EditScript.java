package org.shardscope.app.workbench.edit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.rows.ResultSql;
import org.shardscope.app.workbench.schema.ResultTable;
import org.shardscope.app.workbench.schema.TableDetails;
import org.shardscope.app.workbench.schema.WholeValues;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.app.workbench.session.ShardReach;
import org.shardscope.app.workbench.text.SqlStatement;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.KeyOrder;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.NotSent;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;

/**
 * The statements for some changes, and their run as one transaction. Each row is locked and compared here, byte for
 * byte: a WHERE would overlook a change of case or of trailing spaces, and cannot match every type. Calls block.
 */
final class EditScript {
    private static final int REVIEWED_CHARS = 800;
    private static final String SAVEPOINT = "SAVEPOINT shardscope_edit";

    /** The warnings by which a lenient sql_mode says that it stored something else. */
    private static final Set<String> ALTERED =
            Set.of("1048", "1263", "1264", "1265", "1292", "1299", "1300", "1364", "1366", "1406");

    /** The COMMIT was sent, and some or all of it may have taken effect. */
    static final class Doubt extends ClusterException {
        private static final long serialVersionUID = 1;

        Doubt(String message) {
            super(message);
        }
    }

    /** {@code read} is the row as it was fetched. A new row has none. */
    private record Step(PendingRow change, List<Optional<byte[]>> read, String where) {}

    private final EditableTable target;
    private final List<Step> steps = new ArrayList<>();
    private final WholeValues values;

    EditScript(EditableTable target, Map<Integer, PendingRow> changes, WholeValues values) throws IOException {
        this.target = target;
        this.values = values;
        for (Map.Entry<Integer, PendingRow> entry : changes.entrySet()) {
            if (entry.getValue().kind() == PendingRow.Kind.INSERT) {
                steps.add(new Step(entry.getValue(), List.of(), ""));
            } else {
                byte[] @Nullable [] row = target.result().rows().row(entry.getKey());
                steps.add(new Step(entry.getValue(), cells(row), target.where(row)));
            }
        }
        // A row that takes a new key could otherwise be found in another's place.
        steps.sort(Comparator.comparing((Step step) -> step.change().kind())
                .thenComparing(step -> step.change().cells().keySet().stream()
                        .map(target::column)
                        .anyMatch(target.identity()::contains)));
    }

    private static List<Optional<byte[]>> cells(byte[] @Nullable [] row) {
        return IntStream.range(0, row.length)
                .mapToObj(i -> Optional.ofNullable(row[i]))
                .toList();
    }

    /** With the middle of each long value left out. */
    String review() {
        return steps.stream()
                .map(step -> statement(
                        step,
                        sql -> sql.length() > REVIEWED_CHARS
                                ? sql.substring(0, REVIEWED_CHARS / 2) + " … "
                                        + sql.substring(sql.length() - REVIEWED_CHARS / 4)
                                : sql))
                .collect(joining(";\n", "", ";"));
    }

    private String statement(Step step, UnaryOperator<String> value) {
        String table = target.table().qualified();
        Map<Integer, CellValue> cells = new TreeMap<>(step.change().cells());
        return switch (step.change().kind()) {
            case DELETE -> "DELETE FROM " + table + " WHERE " + step.where();
            case UPDATE ->
                "UPDATE %s SET %s WHERE %s"
                        .formatted(
                                table,
                                cells.entrySet().stream()
                                        .map(cell -> target.name(cell.getKey()) + " = "
                                                + value.apply(cell.getValue().sql()))
                                        .collect(joining(", ")),
                                step.where());
            case INSERT -> {
                // A gateway fills in a sequence's value only for a column that is left out.
                cells.values().removeIf(CellValue.DEFAULT::equals);
                yield "INSERT INTO %s (%s) VALUES (%s)"
                        .formatted(
                                table,
                                cells.keySet().stream().map(target::name).collect(joining(", ")),
                                cells.values().stream()
                                        .map(CellValue::sql)
                                        .map(value)
                                        .collect(joining(", ")));
            }
        };
    }

    /** What to know before a commit that Vitess would make shard by shard. */
    Optional<String> notAtomic(SqlSession session) throws ClusterException {
        if (!target.onVitess()
                || session.query("SELECT @@transaction_mode").column(0).stream().anyMatch("twopc"::equalsIgnoreCase)) {
            return Optional.empty();
        }
        List<TableStructure.Column> sharding = target.table().details().shardingKey();
        List<String> conditions = new ArrayList<>();
        for (TableStructure.Column column : sharding.isEmpty() ? target.identity() : sharding) {
            int index = target.table().indexOf(column.name());
            List<CellValue> keys = steps.stream()
                    .map(step -> step.read().isEmpty()
                            ? step.change().cell(index).orElseThrow()
                            : CellValue.of(
                                    target.shown(index), step.read().get(index).orElse(null)))
                    .toList();
            conditions.add(
                    keys.stream().anyMatch(value -> value.shown().isEmpty())
                            ? "TRUE"
                            : keys.stream()
                                    .map(CellValue::sql)
                                    .distinct()
                                    .collect(joining(", ", target.name(index) + " IN (", ")")));
        }
        List<String> shards = steps.size() == 1
                ? List.of()
                : ShardReach.of(
                        session, target.table().qualified(), target.table().name(), String.join(" AND ", conditions));
        boolean lookups = target.table().details().vindexes().stream()
                .map(TableDetails.Vindex::type)
                .anyMatch(type -> type.startsWith("lookup"));
        if (shards.size() < 2 && !lookups) {
            return Optional.empty();
        }
        return Optional.of(
                (shards.size() < 2
                                ? "The table's lookup rows may lie on other shards."
                                : "These changes go to shards " + Words.list(shards) + ".")
                        + " Vitess commits one shard after another, so if one fails at that moment, those before it keep their part.");
    }

    /** Inside the user's transaction it commits nothing, and a failure undoes only these changes. */
    void run(GuardedSession session) throws ClusterException {
        if (!session.target().equals(target.result().target())) {
            throw new NotSent("Nothing was changed. The rows were read on "
                    + target.result().target() + ", and the tab has moved since.");
        }
        boolean nested = session.inTransaction();
        if (session.transactionLost()) {
            throw new NotSent("Nothing was changed. The transaction was lost with its connection: roll back first.");
        }
        requireSameTable(session);
        session.execute(nested ? SAVEPOINT : "BEGIN", 0);
        try {
            for (Step step : steps) {
                lock(session, step);
            }
            for (Step step : steps) {
                write(session, step);
            }
            session.requireNotHalted();
        } catch (SqlFailure e) {
            throw new ClusterException("Nothing was changed. " + Words.reason(e) + undo(session, nested), e);
        }
        if (!nested) {
            commit(session);
        }
    }

    private static String undo(GuardedSession session, boolean nested) {
        try {
            if (!nested) {
                session.execute("ROLLBACK", 0);
            } else if (session.inTransaction()) {
                session.execute("ROLLBACK TO " + SAVEPOINT, 0);
            } else {
                return " Your transaction has ended, and its earlier changes are undone too.";
            }
        } catch (SqlFailure _) {
            // Half of the changes must not be left for a later COMMIT.
            session.abandonTransaction();
            return nested ? " Your transaction had to be given up with its connection." : "";
        }
        return "";
    }

    private void commit(GuardedSession session) throws ClusterException {
        try {
            session.execute("COMMIT", 0);
        } catch (SqlFailure e) {
            undo(session, false);
            if (e instanceof NotSent) {
                throw new ClusterException("Nothing was changed. " + Words.reason(e), e);
            }
            throw new Doubt("The commit failed, and "
                    + (target.onVitess()
                            ? "some shards may have kept their part"
                            : "may have taken effect all the same")
                    + ". Read the rows again to see what is there. " + Words.reason(e));
        }
    }

    /** A temporary table can hide the one that was described, and DDL can take its key away. */
    private void requireSameTable(SqlSession session) throws SqlFailure {
        ResultTable table = target.table();
        if (target.onVitess() && !table.details().shardingKey().isEmpty()) {
            return; // It has no temporary tables, and asking would draw another shard into a transaction.
        }
        TableStructure now = new SchemaInspector(session, table.keyspace()).table(table.name());
        if (!KeyOrder.of(now).equals(KeyOrder.of(table.details().structure()))
                || !target.stored().stream().map(target::column).allMatch(now.columns()::contains)) {
            throw new NotSent("Nothing was changed. The definition of " + table.name()
                    + " has changed, or a temporary table hides it. Read the rows again.");
        }
    }

    private void lock(GuardedSession session, Step step) throws SqlFailure {
        if (step.read().isEmpty()) {
            return;
        }
        List<Integer> compared = target.stored();
        List<String> selected =
                new ArrayList<>(compared.stream().map(target::name).toList());

        List<KeyOrder.Part> moments = target.identity().stream()
                .filter(column -> column.type().equals("timestamp"))
                .map(column -> new KeyOrder.Part(column, false))
                .toList();
        if (!moments.isEmpty()) {
            selected.add(new KeyOrder(moments).selected());
        }
        List<List<Optional<byte[]>>> found = new ArrayList<>();
        values.run(
                session,
                "SELECT %s FROM %s WHERE %s LIMIT 2 FOR UPDATE"
                        .formatted(String.join(", ", selected), target.table().qualified(), step.where()),
                row -> found.add(cells(row)));
        String row = "The row with " + SqlStatement.summary(step.where(), 120);
        if (found.size() != 1) {
            throw new NotSent(
                    row + (found.isEmpty() ? " has been deleted since it was read." : " is there more than once."));
        }
        List<Optional<byte[]>> now = found.getFirst();
        for (int i = 0; i < compared.size(); i++) {
            int index = compared.get(i);
            if (!Arrays.equals(now.get(i).orElse(null), step.read().get(index).orElse(null))) {
                throw new NotSent(row + " has changed since it was read: "
                        + target.column(index).name() + " is now "
                        + SqlStatement.summary(
                                ResultSql.literal(
                                        target.shown(index), now.get(i).orElse(null)),
                                80) + ".");
            }
        }
        if (now.stream()
                .skip(compared.size())
                .flatMap(Optional::stream)
                .anyMatch(moment -> new String(moment, UTF_8).contains("@"))) {
            throw new NotSent(
                    row
                            + " lies near a change of the clocks, where two moments read the same. Set time_zone to '+00:00', and read it again.");
        }
    }

    private void write(SqlSession session, Step step) throws SqlFailure {
        String sql = statement(step, UnaryOperator.identity());
        var outcome = new ResultSink() {
            long rows;
            boolean warned;

            @Override
            public void row(byte[] @Nullable [] values) {}

            @Override
            public void affected(long count) {
                rows = count;
            }

            @Override
            public void warnings(int count) {
                warned = count > 0;
            }
        };
        try {
            session.run(sql, outcome);
        } catch (SqlFailure e) {
            throw new NotSent(
                    SqlStatement.summary(Words.reason(e), 300) + " It came of: " + SqlStatement.summary(sql, 120));
        }
        for (List<String> warning :
                outcome.warned ? TextRows.read(session, "SHOW WARNINGS") : List.<List<String>>of()) {
            if (ALTERED.contains(warning.get(1))) {
                throw new NotSent("The server would have stored another value: " + warning.get(2));
            }
        }
        // No row also counts as changed when the new value is the old one.
        boolean gone = outcome.rows == 0
                && step.change().kind() == PendingRow.Kind.UPDATE
                && TextRows.read(
                                session,
                                "SELECT 1 FROM " + target.table().qualified() + " WHERE " + step.where()
                                        + " LIMIT 1 FOR UPDATE")
                        .isEmpty();
        if (gone) {
            throw new NotSent(
                    "Another of these changes removes the row with " + step.where() + ", through a foreign key.");
        }
    }
}
