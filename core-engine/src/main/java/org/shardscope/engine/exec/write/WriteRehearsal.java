package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableElement;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;

/**
 * Runs a write on a temporary twin of its table that holds only the rows concerned. One server then decides every
 * value, duplicate, count and error, and what remains for the shards is plain changes of known rows.
 */
final class WriteRehearsal implements AutoCloseable {
    /** Numbers the loaded rows from 1, and any new ones after them. */
    static final String POSITION = "_vt_position";

    /** What the statements replied, and the rows that they changed, in order. */
    record Outcome(List<Ok> replies, List<RowEdit> changes) {}

    private final WrittenTable target;
    private final ShardSession session;
    private final SideConnection server;
    private final String name;
    private @Nullable CreateTable definition;

    WriteRehearsal(WrittenTable target, ShardSession session) {
        this.target = target;
        this.session = session;
        this.name = Printer.identifier(target.table().name());
        ShardCalls.coordinate(session, target);
        this.server = session.scratch(target.table().keyspace().name());
    }

    /** The rows that the statements would write if no unique key stood in their way. */
    List<RowImage> attempts(List<RowImage> rows, List<String> statements) {
        return RowEdit.afterImages(session.quietly(() -> run(rows, statements, false, Ok.class::cast))
                .changes());
    }

    /** Loads the rows, which must have every column, and runs the statements on them. */
    Outcome run(List<RowImage> rows, List<String> statements) {
        return run(rows, statements, Ok.class::cast);
    }

    /** The same for statements that may give rows, which {@code reader} takes. */
    Outcome run(List<RowImage> rows, List<String> statements, Function<Reply, Ok> reader) {
        return run(rows, statements, true, reader);
    }

    private Outcome run(List<RowImage> rows, List<String> statements, boolean withKeys, Function<Reply, Ok> reader) {
        create(withKeys);
        int loaded = 0;
        for (List<RowImage> batch : Batches.ofWhole(rows)) {
            int first = loaded + 1;
            ShardRowWriter.store(target, batch.size(), ignore -> load(batch, first, ignore));
            loaded += batch.size();
        }
        List<Ok> replies = statements.stream()
                .map(sql -> reader.apply(server.execute(sql)))
                .toList();
        List<Column> columns = target.withKeyExpressions(target.table().columns());
        String select =
                "select %s, %s from %s order by %s".formatted(RowImage.selectList(columns), POSITION, name, POSITION);
        List<RowImage> afterwards = RowImage.readAll(ShardCalls.rows(server.execute(select)), columns, target);
        server.execute("drop temporary table " + name);

        List<RowEdit> changes =
                new ArrayList<>(rows.stream().map(row -> new RowEdit(row, null)).toList());
        for (RowImage after : afterwards) {
            int index = Integer.parseInt(requireNonNull(after.row().text(columns.size()))) - 1;
            if (index < rows.size()) {
                changes.set(index, new RowEdit(rows.get(index), after));
            } else {
                changes.add(new RowEdit(null, after));
            }
        }
        changes.removeIf(change -> !change.alters(target.table().columns()));
        return new Outcome(replies, changes);
    }

    private Ok load(List<RowImage> rows, int firstPosition, boolean ignore) {
        Statement.Insert insert = ShardRowWriter.insert(target, target.table().name(), rows, ignore);
        return (Ok) server.execute(Printer.print(numbered(insert, firstPosition)));
    }

    /** Spells out the rows' positions, since AUTO_INCREMENT leaves gaps and changes LAST_INSERT_ID(). */
    static Statement.Insert numbered(Statement.Insert insert, int firstPosition) {
        List<List<Expression>> numbered = new ArrayList<>();
        for (List<Expression> row : ((Query.Values) insert.source()).rows()) {
            numbered.add(Stream.concat(
                            row.stream(), Stream.of(Expression.Literal.of((long) firstPosition + numbered.size())))
                    .toList());
        }
        Statement.Insert wider = AutoIds.withColumn(insert, POSITION);
        return wider.withSource(wider.columns(), Query.Values.of(numbered));
    }

    /** The twin has the table's own name, so that statements and error messages need no change. */
    private void create(boolean withKeys) {
        if (definition == null) {
            definition = ShardCalls.definition(
                    server, target.table(), target.catalog().server());
        }
        String key = withKeys && definition.keys().stream().anyMatch(TableKey::primary) ? "key" : "primary key";
        server.execute(definition.asTemporary(
                target.table().name(),
                element -> suitsTwin(element, withKeys),
                List.of(POSITION + " int not null auto_increment", key + " (" + POSITION + ")")));
    }

    /** A temporary table can have only plain keys. */
    private static boolean suitsTwin(TableElement element, boolean withKeys) {
        return element instanceof TableKey key
                ? withKeys && (key.unique() || key.kind() == TableKey.Kind.INDEX)
                : !(element instanceof ForeignKey);
    }

    @Override
    public void close() {
        server.close();
    }
}
