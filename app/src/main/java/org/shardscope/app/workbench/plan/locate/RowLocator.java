package org.shardscope.app.workbench.plan.locate;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.sql.Expression.Literal;

/** Puts values through one vindex of a table, as the gateway does when it stores a row. */
record RowLocator(Catalog catalog, Table table, ColumnVindex vindex) {
    static final int MAX_ROWS = 1000;

    /** @param rows how many matching rows the shard has, up to one more than {@link #MAX_ROWS}; empty if no index can tell */
    record Place(String shard, List<KeyspaceId> ids, Optional<Integer> rows) {}

    /** No place means that a lookup has no entry. */
    record Location(List<Place> places, String select) {}

    /** The columns to give a value for. A lookup is read by its first. */
    static List<String> columns(ColumnVindex vindex) {
        return vindex.vindex() instanceof LookupVindex ? vindex.columns().subList(0, 1) : vindex.columns();
    }

    /** Leaves the session on another target. */
    Location locate(SqlSession session, List<String> typed) throws ClusterException {
        List<Column> columns = columns(vindex).stream().map(table::column).toList();
        List<Literal> literals = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            literals.add(literal(columns.get(i), typed.get(i)));
        }
        List<KeyspaceId> ids =
                switch (vindex.vindex()) {
                    case ComputedVindex computed -> List.of(compute(computed, columns, literals));
                    case LookupVindex lookup -> lookUp(session, lookup, columns.getFirst(), literals.getFirst());
                };
        String rows = " FROM " + SqlSession.quoteName(table.name()) + " WHERE "
                + IntStream.range(0, columns.size())
                        .mapToObj(i -> SqlSession.quoteName(columns.get(i).name()) + " = "
                                + literals.get(i).sql())
                        .collect(Collectors.joining(" AND "));
        List<Place> places = new ArrayList<>();
        for (ShardId shard : table.shards()) {
            List<KeyspaceId> own = ids.stream()
                    .filter(id -> table.keyspace().shardFor(id).equals(shard))
                    .toList();
            if (!own.isEmpty()) {
                places.add(new Place(shard.name(), own, count(session, shard, rows)));
            }
        }
        return new Location(places, "SELECT *" + rows);
    }

    private static Literal literal(Column column, String typed) throws ClusterException {
        TypeFamily family = TypeFamily.of(column);
        String bare = typed.strip();
        boolean number = bare.matches("-?\\d{1,65}(\\.\\d{1,30})?");
        if (family == TypeFamily.INTEGER || family == TypeFamily.DECIMAL) {
            if (!number || (family == TypeFamily.INTEGER && bare.contains("."))) {
                throw new ClusterException(
                        "%s is a %s, which \"%s\" is not.".formatted(column.name(), column.columnType(), typed));
            }
            return Literal.of(new BigDecimal(bare));
        }
        if (family == TypeFamily.UNKNOWN && number) {
            return Literal.of(new BigDecimal(bare));
        }
        if (family != TypeFamily.BINARY) {
            return Literal.string(typed);
        }
        return Literal.binary(
                bare.matches("0x(\\p{XDigit}{2})+")
                        ? HexFormat.of().parseHex(bare.substring(2))
                        : typed.getBytes(StandardCharsets.UTF_8));
    }

    private static VindexValue stored(Column column, Literal literal) throws ClusterException {
        VindexValue value = ColumnValues.of(column).stored(literal);
        if (value == null) {
            throw new ClusterException("%s is a %s, which does not hold %s as written."
                    .formatted(column.name(), column.columnType(), literal.sql()));
        }
        return value;
    }

    private static KeyspaceId compute(ComputedVindex vindex, List<Column> columns, List<Literal> literals)
            throws ClusterException {
        List<VindexValue> values = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            values.add(stored(columns.get(i), literals.get(i)));
        }
        KeyspaceId id = vindex.map(values);
        if (id == null) {
            throw new ClusterException(
                    "A %s vindex gives this value no keyspace id, so no row can have it.".formatted(vindex.type()));
        }
        return id;
    }

    private List<KeyspaceId> lookUp(SqlSession session, LookupVindex lookup, Column column, Literal value)
            throws ClusterException {
        Table entries = catalog.resolve(lookup.table(), table.keyspace());
        String digest = lookup.digestsValues() ? lookup.digest(stored(column, value)) : null;
        List<byte[]> targets = new ArrayList<>();
        session.stream(
                "SELECT %s FROM %s.%s WHERE %s = %s LIMIT %d"
                        .formatted(
                                SqlSession.quoteName(lookup.to()),
                                SqlSession.quoteName(entries.keyspace().name()),
                                SqlSession.quoteName(entries.name()),
                                SqlSession.quoteName(lookup.from().getFirst()),
                                (digest == null ? value : Literal.of(new BigInteger(digest))).sql(),
                                MAX_ROWS + 1),
                row -> Optional.ofNullable(row[0]).ifPresent(targets::add));
        if (targets.size() > MAX_ROWS) {
            throw new ClusterException("The lookup table has more than 1,000 entries for this value.");
        }
        return targets.stream().map(lookup::readTarget).distinct().toList();
    }

    /** Without an index this would scan the table, which a question about one row must not cost. */
    private Optional<Integer> count(SqlSession session, ShardId shard, String rows) throws ClusterException {
        TableSchema schema = table.schema();
        if (schema == null
                || schema.keys().stream()
                        .noneMatch(key -> !key.columns().isEmpty()
                                && columns(vindex).stream()
                                        .anyMatch(key.columns().getFirst()::equalsIgnoreCase))) {
            return Optional.empty();
        }
        session.execute("USE " + SqlSession.quoteName(shard.keyspace() + ":" + shard.name()), 0);
        return Optional.of(session.query("SELECT 1" + rows + " LIMIT " + (MAX_ROWS + 1))
                .rows()
                .size());
    }
}
