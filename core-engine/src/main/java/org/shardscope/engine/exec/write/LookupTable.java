package org.shardscope.engine.exec.write;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.LookupColumns;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VindexRouter;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.write.WriteVerb;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The table behind a lookup vindex, read and written within the statement's transaction. */
final class LookupTable {
    /** The values of the {@code from} columns, and the keyspace id that they lead to. */
    record Entry(List<Literal> from, KeyspaceId id) {}

    private final LookupVindex vindex;
    private final WrittenTable table;
    private final List<Column> ownerColumns;
    private final ShardSession session;
    private final Map<Literal, List<KeyspaceId>> found = new HashMap<>();

    LookupTable(WrittenTable user, ColumnVindex columnVindex, ShardSession session) {
        this.vindex = (LookupVindex) columnVindex.vindex();
        this.table = user.lookupTable(vindex);
        this.ownerColumns = user.columns(columnVindex.columns());
        this.session = session;
        if (table.table().vindexes().stream().anyMatch(own -> own.vindex() instanceof LookupVindex)) {
            throw SqlError.unsupported(
                    "the lookup table %s, which has a lookup vindex of its own".formatted(table.table()));
        }
        if (table.table().schema() == null) {
            throw new SqlError(
                    ErrorCode.NO_SUCH_TABLE,
                    "Table '%s' doesn't exist, and the vindex %s needs it".formatted(table.table(), vindex.name()));
        }
        String mismatch = LookupColumns.mismatch(vindex, user.table(), columnVindex, table.table());
        if (mismatch != null) {
            throw SqlError.general("The vindex %s cannot be used: %s".formatted(vindex.name(), mismatch));
        }
    }

    /** Whether a row with these values has an entry. */
    boolean indexes(RowImage row) {
        return !row.isNull(ownerColumns.getFirst()) && !(vindex.ignoreNulls() && row.hasNull(ownerColumns));
    }

    Entry entry(RowImage row, KeyspaceId id) {
        List<Literal> literals = row.searchLiterals(ownerColumns);
        return new Entry(
                IntStream.range(0, literals.size())
                        .mapToObj(i -> fromValue(literals.get(i), row.vindexValue(ownerColumns.get(i))))
                        .toList(),
                id);
    }

    @Nullable
    KeyspaceId findOne(Literal literal, VindexValue stored) {
        List<KeyspaceId> ids = find(literal, stored);
        return ids.isEmpty() ? null : ids.getFirst();
    }

    /** The keyspace ids for a value of the first column. The entries stay locked. */
    List<KeyspaceId> find(Literal literal, VindexValue stored) {
        if (stored.isNull()) {
            return List.of();
        }
        return found.computeIfAbsent(fromValue(literal, stored), from -> {
            String sql = "select %s from %s where %s = %s lock in share mode"
                    .formatted(
                            Printer.identifier(vindex.to()),
                            Printer.identifier(table.table().name()),
                            Printer.identifier(vindex.from().getFirst()),
                            from.sql());
            return shardsOf(List.of(from)).stream()
                    .flatMap(shard -> ShardCalls.read(session, shard, sql).toList().stream())
                    .map(row -> vindex.readTarget(Objects.requireNonNullElse(row.bytes(0), new byte[0])))
                    .toList();
        });
    }

    /** Fails with error 1062 if the table has one of the entries' keys already. */
    void insert(List<Entry> entries) {
        write(entries, List.of());
    }

    /** Adds the entries, in the place of any with the same key. */
    void upsert(List<Entry> entries) {
        Expression.Column to = Expression.Column.of(vindex.to());
        write(entries, List.of(new Assignment(to, Expression.Call.of("values", to))));
    }

    void delete(List<Entry> entries) {
        List<Column> columns = table.columns(columnNames());
        RowPlacement.group(entries, entry -> shardsOf(entry.from())).forEach((shard, local) -> {
            String where =
                    KeyConditions.anyOf(columns, local.stream().map(this::cells).toList());
            ShardCalls.write(
                    session, table, shard, name -> "delete from " + Printer.identifier(name) + " where " + where);
        });
    }

    private void write(List<Entry> entries, List<Assignment> onDuplicate) {
        if (entries.isEmpty()) {
            return;
        }
        List<List<Expression>> rows = entries.stream()
                .map(entry -> List.<Expression>copyOf(cells(entry)))
                .toList();
        Insert plain = Insert.of(TableName.of(table.table().name()), columnNames(), List.of());
        Insert statement = new Insert(
                false, plain.modifiers(), plain.table(), plain.columns(), plain.source(), null, onDuplicate, List.of());
        session.quietly(() -> new RowInserter(
                        table, statement, WriteScope.of(session, new IdsInFlight()), false, new ReturnedRows())
                .insert(rows, new ReplyTally(WriteVerb.INSERT)));
    }

    private List<String> columnNames() {
        return Stream.concat(vindex.from().stream(), Stream.of(vindex.to())).toList();
    }

    private List<Literal> cells(Entry entry) {
        return Stream.concat(entry.from().stream(), Stream.of(vindex.target(entry.id())))
                .toList();
    }

    private Literal fromValue(Literal literal, VindexValue stored) {
        if (!vindex.digestsValues() || stored.isNull()) {
            return literal;
        }
        String digest = vindex.digest(stored);
        if (digest == null) {
            throw SqlError.general("The vindex %s takes only UTF-8 text".formatted(vindex.name()));
        }
        return Literal.of(new BigInteger(digest));
    }

    /** The shards that may hold entries whose first columns have these values. */
    private List<ShardId> shardsOf(List<Literal> from) {
        if (!table.sharded()) {
            return table.table().shards().subList(0, 1);
        }
        List<Column> given = table.columns(vindex.from().subList(0, from.size()));
        List<Literal> key = table.columns(table.table().primaryVindex().columns()).stream()
                .takeWhile(given::contains)
                .map(column -> from.get(given.indexOf(column)))
                .takeWhile(value -> value.kind() != Literal.Kind.NULL)
                .toList();
        return new VindexRouter(table.table(), table.table().primaryVindex()).equalTo(key);
    }
}
