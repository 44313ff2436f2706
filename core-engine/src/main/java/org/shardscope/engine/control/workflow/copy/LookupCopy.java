package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.shardscope.engine.sql.Printer.identifier;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.client.support.Waiting;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.gateway.Gateway;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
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
    public TableKey index() {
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
    public Outcome sync(PrimaryConnections from, PrimaryConnections to, List<Key> keys) {
        Outcome outcome = new Outcome(new HashMap<>(), new HashMap<>());
        try (GatewaySession session = gateway.openSession(lookup.keyspace().name())) {
            // A client may hold an entry and wait for a row that is locked here, so this side gives way.
            session.execute("SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES', innodb_lock_wait_timeout = 1");
            session.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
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
        String lock = server.kind() == ServerKind.MYSQL ? "FOR SHARE" : "LOCK IN SHARE MODE";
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
        Waiting.pause(LOCKED_PAUSE);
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

    /** Some entries may be there already, made by the gateway or before a crash. */
    private void insert(Map<Key, List<String>> entries, GatewaySession session, Outcome outcome) {
        if (tryInsert(entries.values(), session).isPresent()) {
            session.execute(insertion("INSERT IGNORE", entries.values()));
            findMissing(List.copyOf(entries.entrySet()), session, outcome);
        }
    }

    /** Returns the server's words if an entry is a duplicate. */
    private Optional<String> tryInsert(Collection<List<String>> entries, GatewaySession session) {
        try {
            session.execute(insertion("INSERT", entries));
            return Optional.empty();
        } catch (SqlError e) {
            if (!e.is(ErrorCode.DUPLICATE_KEY)) {
                throw e;
            }
            return Optional.of(e.getMessage());
        }
    }

    private String insertion(String verb, Collection<List<String>> entries) {
        return entries.stream()
                .map(entry -> "(" + String.join(", ", entry) + ")")
                .collect(joining(
                        ", ",
                        "%s INTO %s (%s) VALUES "
                                .formatted(verb, identifier(lookup.name()), String.join(", ", columns())),
                        ""));
    }

    /** Halves the rows until it finds those whose value leads to another keyspace id. */
    private void findMissing(List<Map.Entry<Key, List<String>>> rows, GatewaySession session, Outcome outcome) {
        List<String> columns = columns();
        List<String> conditions = rows.stream()
                .map(row -> IntStream.range(0, columns.size())
                        .mapToObj(i -> columns.get(i) + " = " + row.getValue().get(i))
                        .collect(joining(" AND ")))
                .distinct()
                .toList();
        String present =
                "SELECT 1 FROM %s WHERE %s".formatted(identifier(lookup.name()), String.join(" OR ", conditions));
        if (((RowStream) session.execute(present)).toList().size() >= conditions.size()) {
            return;
        }
        if (rows.size() == 1) {
            tryInsert(List.of(rows.getFirst().getValue()), session)
                    .ifPresent(reason -> outcome.misfits().put(rows.getFirst().getKey(), reason));
        } else {
            Lists.partition(rows, Math.ceilDiv(rows.size(), 2)).forEach(half -> findMissing(half, session, outcome));
        }
    }

    private List<String> columns() {
        return Stream.concat(vindex.from().stream(), Stream.of(vindex.to()))
                .map(Printer::identifier)
                .toList();
    }
}
