package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.CharacterSet;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.gateway.session.input.ClientFiles;
import org.shardscope.engine.gateway.session.input.LineReader;
import org.shardscope.engine.gateway.session.input.LoadedRows;
import org.shardscope.engine.gateway.shard.ServerDescriber;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.LoadData;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Row;

/** One LOAD DATA LOCAL. It inserts the client's file in batches as it arrives, and a failure takes all of them back. */
final class DataLoad {
    private static final int BATCH_ROWS = 2_000;
    private static final int BATCH_BYTES = 1 << 20;

    /** No client can name it, as an identifier holds no NUL. */
    private static final String SAVEPOINT = "\0load";

    private final SessionState session;
    private final DataStatements data;
    private final LoadData load;
    private long records;
    private long affected;
    private long firstId;
    private boolean strict;

    DataLoad(SessionState session, DataStatements data, LoadData load) {
        this.session = session;
        this.data = data;
        this.load = load;
    }

    Ok run() {
        ClientFiles files = session.clientFiles;
        if (files == null) {
            throw new SqlError(
                    session.dialect.isMariaDb()
                            ? ErrorCode.MARIADB_LOCAL_FILES_DISABLED
                            : ErrorCode.LOCAL_FILES_DISABLED,
                    "The client does not allow LOAD DATA LOCAL. Connect with its local-infile option");
        }
        LineReader.check(load.format());
        session.requireWritable();
        Statement.Insert empty = insert(List.of(), List.of(List.of()));
        StatementLocks.claim(empty, new StatementFacts(empty), session);
        Table table = table();
        Row settings = session.link.ask(
                table.keyspace().name(),
                connection -> connection.server().query("SELECT @@sql_mode").getFirst());
        // A server cannot stop a client that is sending, so it passes over bad rows unless it is to replace.
        strict = load.replace() && requireNonNull(settings.text(0)).contains("STRICT_");
        LoadedRows rows = new LoadedRows(
                load,
                table,
                charset(requireNonNullElseGet(
                        load.charset(),
                        () -> session.collationOf(table.keyspace().name())
                                .characterSet()
                                .name())));
        List<Integer> widths = LineReader.hasFixedWidths(load.format()) ? widths(rows) : null;
        return session.atOneTime(() -> atomically(() -> {
            try (InputStream file = files.open(load.file())) {
                return copy(new LineReader(file, load.format()), widths, rows);
            } catch (IOException e) {
                throw new SqlError(ErrorCode.INTERRUPTED, "The client's file did not arrive whole: " + e.getMessage());
            }
        }));
    }

    private Table table() {
        TableName name = load.table().name();
        if (session.catalog().findViewKeyspace(name.schema(), name.name(), session.target.keyspace()) != null) {
            throw SqlError.unsupported("LOAD DATA into a view");
        }
        Table table = session.catalog().findTable(name.schema(), name.name(), session.target.keyspace());
        if (table.schema() == null) {
            throw new SqlError(ErrorCode.NO_SUCH_TABLE, "Table '" + table + "' doesn't exist");
        }
        return table;
    }

    private CharacterSet charset(String name) {
        CharacterSet charset = session.services
                .server()
                .collations()
                .characterSet(name)
                .orElseThrow(() -> new SqlError(ErrorCode.UNKNOWN_CHARSET, "Unknown character set: '" + name + "'"));
        if (charset.maxBytesPerCharacter() > 1 && !charset.name().startsWith("utf8")) {
            throw SqlError.unsupported(
                    "a file in " + charset + ", whose characters can hide a terminator. Convert it to utf8mb4");
        }
        return charset;
    }

    private List<Integer> widths(LoadedRows rows) {
        if (rows.fields().stream().anyMatch(Expression.UserVariable.class::isInstance)) {
            throw new SqlError(
                    ErrorCode.VARIABLE_IN_FIXED_ROW, "Can't load value from file with fixed size rows to variable");
        }
        Query none = Query.Select.of(rows.fields().stream().map(SelectItem::of).toList(), List.of(load.table()))
                .withLimit(Limit.of(0));
        List<ColumnType> types = new ServerDescriber(session.link)
                .describe(table().keyspace().name(), Printer.print(none)).stream()
                        .map(ColumnDefinition::type)
                        .toList();
        if (types.stream().anyMatch(type -> type.type() == FieldType.BLOB || type.type() == FieldType.JSON)) {
            throw new SqlError(
                    ErrorCode.BLOB_IN_FIXED_ROW,
                    "You can't use fixed rowlength with BLOBs; please use 'fields terminated by'");
        }
        return types.stream().map(type -> (int) type.length()).toList();
    }

    private Ok atomically(Supplier<Ok> work) {
        boolean own = session.autocommit && session.link.openTransaction() == null;
        if (own) {
            session.begin(UnaryOperator.identity());
        } else {
            TransactionControl.savepoint(SAVEPOINT, session);
        }
        Ok ok;
        try {
            ok = work.get();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            if (own) {
                session.link.rollback();
            } else if (session.link.openTransaction() != null) {
                session.link.rollBackTo(SAVEPOINT);
                session.link.release(SAVEPOINT);
            }
            throw e;
        }
        if (own) {
            session.commit();
        } else {
            session.link.release(SAVEPOINT);
        }
        return ok;
    }

    private Ok copy(LineReader reader, @Nullable List<Integer> widths, LoadedRows rows) throws IOException {
        int count = rows.fields().size();
        long skipped = 0;
        while (skipped < load.ignoredLines() && reader.skip(count)) {
            skipped++;
        }
        List<List<Expression>> batch = new ArrayList<>();
        long bytes = 0;
        while ((widths == null ? reader.next(count) : reader.next(widths)) instanceof LineReader.Line line) {
            records++;
            for (int i = line.fields().size(); i < count; i++) {
                if (rows.fields().get(i) instanceof Expression.Column) {
                    complain(ErrorCode.TOO_FEW_FIELDS, "Row " + records + " doesn't contain data for all columns");
                }
            }
            if (line.hadMore()) {
                complain(
                        ErrorCode.TOO_MANY_FIELDS,
                        "Row " + records + " was truncated; it contained more data than there were input columns");
            }
            batch.add(rows.row(line.fields()));
            for (byte[] field : line.fields()) {
                bytes += field == null ? 0 : field.length;
            }
            if (batch.size() == BATCH_ROWS || bytes >= BATCH_BYTES) {
                write(rows, batch);
                bytes = 0;
            }
        }
        write(rows, batch);
        if (firstId != 0) {
            session.link.setLastInsertId(firstId);
        }
        UserVariables.assign(
                Maps.transformValues(
                        rows.variables(), value -> value.kind() == Literal.Kind.NULL ? "NULL" : value.sql()),
                session);
        return new Ok(
                affected,
                0,
                0,
                "Records: %d  Deleted: %d  Skipped: %d  Warnings: %d"
                        .formatted(
                                records,
                                Math.max(0, affected - records),
                                Math.max(0, records - affected),
                                session.diagnostics.count()));
    }

    private void complain(ErrorCode code, String message) {
        if (strict) {
            throw new SqlError(code, message);
        }
        session.diagnostics.warn(code, message);
    }

    /** The file comes only once, so it is the batch that starts again after a change of layout. */
    private void write(LoadedRows rows, List<List<Expression>> batch) {
        long before = session.link.lastInsertId();
        while (!batch.isEmpty()) {
            try {
                affected += ((Ok) data.run(insert(rows.columns(), batch), null)).affectedRows();
                batch.clear();
            } catch (SqlError e) {
                if (!session.link.restartsAfter(e)) {
                    throw e;
                }
            }
        }
        firstId = firstId == 0 && session.link.lastInsertId() != before ? session.link.lastInsertId() : firstId;
        session.link.setLastInsertId(before);
    }

    private Statement.Insert insert(List<String> columns, List<List<Expression>> rows) {
        return new Statement.Insert(
                load.replace(),
                load.replace() ? Statement.Modifiers.NONE : Statement.Modifiers.IGNORE,
                load.table(),
                columns,
                Query.Values.of(rows),
                null,
                List.of(),
                List.of());
    }
}
