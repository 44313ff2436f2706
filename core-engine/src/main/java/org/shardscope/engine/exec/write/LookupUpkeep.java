package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.catalog.vindex.Vindex;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.exec.write.LookupTable.Entry;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Keeps lookup entries in step with rows that have changed on their shards, and checks the rows against further vindexes. */
final class LookupUpkeep {
    /** The types of vindex under which different values have different keyspace ids. */
    private static final Set<String> ONE_KEY_PER_ID =
            Set.of("hash", "xxhash", "numeric", "reverse_bits", "binary", "binary_md5");

    private final WrittenTable target;
    private final RowPlacement placement;
    private final ShardSession session;

    LookupUpkeep(WrittenTable target, RowPlacement placement, ShardSession session) {
        this.target = target;
        this.placement = placement;
        this.session = session;
    }

    /** The images need the table's tracked columns. */
    void follow(List<RowEdit> changes) {
        for (ColumnVindex vindex : target.table().vindexes().stream().skip(1).toList()) {
            List<Column> columns = target.columns(vindex.columns());
            List<RowEdit> concerned = RowEdit.altering(changes, withShardingKey(columns));
            if (concerned.isEmpty() || awaitsRestore(vindex)) {
                continue;
            }
            if (vindex.owned()) {
                maintain(vindex, concerned);
            } else {
                verify(vindex, RowEdit.afterImages(concerned));
            }
        }
    }

    /** A dump turns foreign key checks off, and may bring a lookup table, with all its entries, after its owner. */
    private boolean awaitsRestore(ColumnVindex vindex) {
        return vindex.vindex() instanceof LookupVindex lookup
                && target.lookupTable(lookup).table().schema() == null
                && !session.checksForeignKeys();
    }

    void maintain(ColumnVindex columnVindex, List<RowEdit> changes) {
        LookupVindex vindex = (LookupVindex) columnVindex.vindex();
        LookupTable lookup = new LookupTable(target, columnVindex, session);
        List<Column> columns = target.columns(columnVindex.columns());
        List<RowImage> gone = changes.stream()
                .flatMap(change -> Stream.ofNullable(change.before()))
                .filter(row -> lookup.indexes(row) && placement.findId(row) != null)
                .toList();
        List<RowImage> added = new ArrayList<>(RowEdit.afterImages(changes));
        if (!vindex.ignoreNulls() && added.stream().anyMatch(row -> row.hasNull(columns))) {
            throw new SqlError(
                    ErrorCode.NULL_NOT_ALLOWED,
                    "Column '%s' cannot be null, because the lookup vindex %s lacks \"ignore_nulls\": \"true\""
                            .formatted(String.join("', '", columnVindex.columns()), vindex.name()));
        }
        added.removeIf(row -> !lookup.indexes(row));
        // Deleting locks the entries, so no other transaction can come to rely on one while its other rows are sought.
        lookup.delete(entries(lookup, gone));
        if (vindex.unique()) {
            insertUnique(lookup, columnVindex, added);
        } else {
            added.addAll(sharingEntries(vindex, columns, gone));
            lookup.upsert(entries(lookup, added).stream().distinct().toList());
        }
    }

    private void insertUnique(LookupTable lookup, ColumnVindex vindex, List<RowImage> rows) {
        List<Entry> entries = entries(lookup, rows);
        try {
            session.atomically(() -> {
                lookup.insert(entries);
                return entries;
            });
        } catch (SqlError e) {
            if (!e.is(ErrorCode.DUPLICATE_KEY) || ((LookupVindex) vindex.vindex()).digestsValues()) {
                throw e;
            }
            // Unless another row really has the value, the entry outlived its row, as after a TRUNCATE.
            List<Column> columns = target.columns(vindex.columns());
            String name = target.uniqueKeys().stream()
                    .filter(key -> target.columns(key.columns()).equals(columns))
                    .map(TableKey::name)
                    .findFirst()
                    .orElse(vindex.vindex().name());
            // Looking only where the entry points keeps two losers of a race from waiting for each other's rows.
            requireUnique(
                    name,
                    columns,
                    rows,
                    row ->
                            lookup
                                    .find(row.searchLiterals(columns).getFirst(), row.vindexValue(columns.getFirst()))
                                    .stream()
                                    .map(target.table().keyspace()::shardFor)
                                    .toList());
            lookup.upsert(entries);
        }
    }

    /** The rows that remain and may need the same entries as those that are gone. */
    private List<RowImage> sharingEntries(LookupVindex vindex, List<Column> columns, List<RowImage> gone) {
        boolean oneKeyPerId =
                ONE_KEY_PER_ID.contains(target.table().primaryVindex().vindex().type())
                        && target.placesEqualKeysTogether();
        List<Column> shared = new ArrayList<>(vindex.digestsValues() ? List.of() : columns);
        if (oneKeyPerId) {
            shared.addAll(placement.columns());
        }
        if (target.uniqueKeys().stream().anyMatch(key -> shared.containsAll(target.columns(key.columns())))) {
            return List.of();
        }
        List<Column> read = withShardingKey(columns);
        List<RowImage> remaining = new ArrayList<>();
        placement.group(gone).forEach((shard, rows) -> {
            String sql = "select %s from %s where %s lock in share mode"
                    .formatted(
                            RowImage.selectList(read),
                            tableName(),
                            shared.isEmpty() ? "true" : KeyConditions.anyRow(shared, rows));
            remaining.addAll(RowImage.readAll(ShardCalls.read(session, shard, sql), read, target));
        });
        remaining.removeIf(row -> row.hasNull(columns));
        return remaining;
    }

    /** A read that trusts a further vindex finds a row only if that vindex leads to the row's own shard. */
    private void verify(ColumnVindex columnVindex, List<RowImage> rows) {
        List<Column> columns = target.columns(columnVindex.columns());
        Vindex vindex = columnVindex.vindex();
        if (vindex instanceof LookupVindex lookup && lookup.writeOnly()) {
            return;
        }
        LookupTable lookup = vindex instanceof LookupVindex ? new LookupTable(target, columnVindex, session) : null;
        for (RowImage row : rows) {
            VindexValue value = row.vindexValue(columns.getFirst());
            if (value.isNull()) {
                continue;
            }
            KeyspaceId id = placement.requireId(row);
            boolean agrees = lookup == null
                    ? id.equals(((ComputedVindex) vindex).map(List.of(value)))
                    : lookup.find(row.searchLiterals(columns).getFirst(), value).contains(id);
            if (!agrees) {
                throw SqlError.general("The vindex %s does not map %s = '%s' to %s, the keyspace id of this row of %s"
                        .formatted(vindex.name(), columns.getFirst().name(), value, id, target.table()));
            }
        }
    }

    /** The rows are already written, so each finds itself once. {@code elsewhere} says where else a duplicate may be. */
    private void requireUnique(
            String keyName, List<Column> columns, List<RowImage> written, Function<RowImage, List<ShardId>> elsewhere) {
        List<RowImage> rows =
                written.stream().filter(row -> !row.hasNull(columns)).toList();
        Function<RowImage, List<ShardId>> shards =
                row -> Stream.concat(placement.shardsOf(row).stream(), elsewhere.apply(row).stream())
                        .distinct()
                        .toList();
        if (count(columns, rows, shards) <= rows.size() && !equalAmongThemselves(columns, rows)) {
            return;
        }
        Set<List<String>> earlier = new HashSet<>();
        for (RowImage row : rows) {
            if (!earlier.add(row.equalityKey(columns)) || count(columns, List.of(row), shards) > 1) {
                throw UniqueKeyCheck.duplicate(target, keyName, row.quote(columns));
            }
        }
    }

    private boolean equalAmongThemselves(List<Column> columns, List<RowImage> rows) {
        return rows.stream().map(row -> row.equalityKey(columns)).distinct().count() < rows.size();
    }

    private long count(List<Column> columns, List<RowImage> rows, Function<RowImage, List<ShardId>> shards) {
        long count = 0;
        for (Map.Entry<ShardId, List<RowImage>> part :
                RowPlacement.group(rows, shards).entrySet()) {
            String sql = "select count(*) from %s where %s lock in share mode"
                    .formatted(tableName(), KeyConditions.anyRow(columns, part.getValue()));
            count += Long.parseLong(requireNonNull(ShardCalls.read(session, part.getKey(), sql)
                    .toList()
                    .getFirst()
                    .text(0)));
        }
        return count;
    }

    private List<Entry> entries(LookupTable lookup, List<RowImage> rows) {
        return rows.stream()
                .map(row -> lookup.entry(row, requireNonNull(placement.findId(row))))
                .toList();
    }

    private List<Column> withShardingKey(List<Column> columns) {
        return Stream.concat(columns.stream(), placement.columns().stream())
                .distinct()
                .toList();
    }

    private String tableName() {
        return Printer.identifier(target.table().name());
    }
}
