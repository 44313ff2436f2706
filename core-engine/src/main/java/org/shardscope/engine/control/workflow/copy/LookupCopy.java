package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.shardscope.engine.sql.Printer.identifier;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.binlog.Position;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ColumnVindex;
import org.shardscope.engine.catalog.LookupVindex;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.VindexValue;
import org.shardscope.engine.gateway.Gateway;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerConnection;

/**
 * Gives a lookup vindex the entries of rows that were there before it. The gateway already keeps up the entries of rows
 * that change, so no log is followed: each row is locked while its entry is made.
 */
public final class LookupCopy implements TableCopy {
    private static final int ROWS_PER_LOCK = 200;
    private static final Duration LOCKED_PAUSE = Duration.ofMillis(20);

    private final Gateway gateway;
    private final Table owner;
    private final Table lookup;
    private final LookupVindex vindex;
    private final TableShape source;
    private final List<Field> values;
    private final RowPlacer placer;
    private final Collations collations;

    public LookupCopy(Gateway gateway, Table owner, ColumnVindex columns, TableShape source) {
        Catalog catalog = gateway.catalog();
        this.gateway = gateway;
        this.owner = owner;
        this.source = source;
        vindex = (LookupVindex) columns.vindex();
        lookup = catalog.resolve(vindex.table(), owner.keyspace());
        values = source.fields(columns.columns()).fields();
        placer = new RowPlacer(owner, source, catalog.server());
        collations = Collations.of(catalog.server());
    }

    @Override
    public TableShape source() {
        return source;
    }

    @Override
    public TableShape.Index index() {
        return source.identity();
    }

    @Override
    public List<ShardId> sourceShards() {
        return owner.shards();
    }

    @Override
    public List<Definitions.Located> targets() {
        return lookup.shards().stream()
                .map(shard -> new Definitions.Located(shard, new TableName(shard.keyspace(), lookup.name())))
                .toList();
    }

    @Override
    public Outcome sync(Links from, Links to, List<Key> keys) {
        Outcome outcome = new Outcome(new HashMap<>(), new HashMap<>());
        try (GatewaySession session = gateway.openSession(lookup.keyspace().name())) {
            // A client may hold an entry and wait for a row that is locked here, so this side gives way.
            session.execute("SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES', innodb_lock_wait_timeout = 1");
            for (ShardId shard : sourceShards()) {
                for (List<Key> some : Lists.partition(keys, ROWS_PER_LOCK)) {
                    List<Key> left = present(from.to(shard), some);
                    while (!left.isEmpty()) {
                        left = enter(from.to(shard), left, session, outcome);
                    }
                }
            }
        }
        return outcome;
    }

    private List<Key> present(ServerConnection server, List<Key> keys) {
        KeyFields key = key();
        return server
                .query("SELECT %s FROM %s WHERE %s".formatted(key.expressions(), source.sqlName(), key.matching(keys)))
                .stream()
                .map(row -> key.read(row, 0))
                .toList();
    }

    /** Returns the keys of the rows that clients had locked. */
    private List<Key> enter(ServerConnection server, List<Key> keys, GatewaySession session, Outcome outcome) {
        KeyFields key = key();
        String cells = Stream.concat(
                        values.stream().map(Field::expression),
                        placer.fields().stream().map(Field::vindexExpression))
                .collect(joining(", "));
        String lock = Position.kindOf(server) == ServerKind.MYSQL ? "FOR SHARE" : "LOCK IN SHARE MODE";
        server.update("BEGIN");
        Set<Key> skipped = new HashSet<>(keys);
        Map<Key, List<String>> entries = new LinkedHashMap<>();
        for (Row row : server.query("SELECT %s, %s FROM %s WHERE %s %s SKIP LOCKED"
                .formatted(key.expressions(), cells, source.sqlName(), key.matching(keys), lock))) {
            skipped.remove(key.read(row, 0));
            entryOf(row, key).ifPresent(entry -> entries.put(key.read(row, 0), entry));
        }
        if (!entries.isEmpty()) {
            session.execute("BEGIN");
            insert(entries, session, outcome);
            // The rows must still be locked when their entries are committed.
            server.update("DO 0");
            session.execute("COMMIT");
        }
        server.update("COMMIT");
        if (skipped.isEmpty()) {
            return List.of();
        }
        Faults.pause(LOCKED_PAUSE);
        return present(server, List.copyOf(skipped));
    }

    /** Literals for the {@code from} columns, then for the {@code to} column. */
    private Optional<List<String>> entryOf(Row row, KeyFields key) {
        List<String> entry = new ArrayList<>();
        for (Field field : values) {
            byte[] cell = row.bytes(key.size() + entry.size());
            if (cell == null && vindex.ignoreNulls()) {
                return Optional.empty();
            }
            if (cell == null) {
                throw SqlError.general(
                        "The row %s of %s has NULL in %s. Give the vindex ignore_nulls, or the row a value"
                                .formatted(key.read(row, 0), owner, field.name()));
            }
            VindexValue value = field.vindexValue(cell, collations);
            entry.add(
                    vindex.digestsValues()
                            ? requireNonNullElse(vindex.digest(value), "NULL")
                            : field.charset() == null
                                    ? field.literal(cell)
                                    : Literal.encoded("utf8mb4", value.bytes()).sql());
        }
        entry.add(vindex.target(placer.place(row, key.size() + values.size())).sql());
        return Optional.of(entry);
    }

    private void insert(Map<Key, List<String>> entries, GatewaySession session, Outcome outcome) {
        List<String> columns = Stream.concat(vindex.from().stream(), Stream.of(vindex.to()))
                .map(Printer::identifier)
                .toList();
        String head = "INSERT INTO %s (%s) VALUES ".formatted(identifier(lookup.name()), String.join(", ", columns));
        List<Map.Entry<Key, List<String>>> rows = List.copyOf(entries.entrySet());
        Inserts.insert(
                rows.size(),
                (first, end) -> (Ok) session.execute(rows.subList(first, end).stream()
                        .map(row -> "(" + String.join(", ", row.getValue()) + ")")
                        .collect(joining(", ", head, ""))),
                (i, reason) -> {
                    List<String> entry = rows.get(i).getValue();
                    String same = IntStream.range(0, columns.size())
                            .mapToObj(at -> columns.get(at) + " = " + entry.get(at))
                            .collect(joining(" AND "));
                    if (((RowStream) session.execute("SELECT 1 FROM %s WHERE %s LOCK IN SHARE MODE"
                                    .formatted(identifier(lookup.name()), same)))
                            .toList()
                            .isEmpty()) {
                        outcome.misfits().put(rows.get(i).getKey(), reason);
                    }
                });
    }
}
