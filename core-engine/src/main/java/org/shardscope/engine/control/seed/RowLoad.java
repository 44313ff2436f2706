package org.shardscope.engine.control.seed;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.control.dump.DumpEntry;
import org.shardscope.engine.control.dump.DumpNotes;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.exec.write.BulkSplitter;
import org.shardscope.engine.sql.LiteralRows;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.Row;

/** Inserts a dump's rows: straight into the shards where that is safe, and else through the gateway. */
final class RowLoad implements AutoCloseable {
    static final String WARNED = "The server warned of values, and may have changed them";
    private static final int TRANSACTION_WEIGHT = 4 << 20;

    private final LoadSession session;
    private final boolean bulk;
    private final DumpNotes notes;
    private final ShardFeeds feeds;

    /** Empty for a table that has, or may have, rows that its splitter has not seen. */
    private final Map<Table, Optional<BulkSplitter>> splitters = new HashMap<>();

    /** The tables whose lookups lack entries, each with the place of its first rows. */
    private final Map<Table, String> unindexed = new LinkedHashMap<>();

    private @Nullable Row settings;
    private long uncommitted;

    RowLoad(LocalTopology topology, LoadSession session, boolean bulk, DumpNotes notes) {
        this.session = session;
        this.bulk = bulk;
        this.notes = notes;
        feeds = new ShardFeeds(topology, place -> notes.add(WARNED, place));
    }

    void insert(DumpEntry entry, LiteralRows rows, String keyspace) {
        Target target = session.target();
        Table table = target.destination() == null
                ? session.catalog().findTable(keyspace, rows.table().name(), TabletType.PRIMARY)
                : session.catalog().keyspace(keyspace).findTable(rows.table().name());
        // Servers also warn of binary strings, and of the values that MariaDB dumps for generated columns.
        boolean mindsWarnings = table != null
                && !SqlText.hasRawBytes(entry.sql())
                && table.columns().stream().noneMatch(Column::generated)
                && session.catalog().lookupsIn(table).isEmpty();
        Map<ShardId, ? extends CharSequence> direct = table == null ? null : split(rows, table, target);
        if (table != null && direct != null) {
            session.commit();
            String under = settingsSql();
            direct.forEach((shard, sql) -> feeds.send(shard, sql.toString(), under, entry.place(), mindsWarnings));
            unindexed.putIfAbsent(table, entry.place());
            return;
        }
        settle();
        if (bulk) {
            uncommitted += entry.sql().length() + 4096;
            if (uncommitted > TRANSACTION_WEIGHT || !session.inTransaction()) {
                session.run("BEGIN");
                uncommitted = 0;
            }
        }
        String sql = rows.into(new TableName(
                keyspace.equals(target.keyspace()) ? null : keyspace,
                rows.table().name()));
        if (session.run(sql) > 0 && mindsWarnings) {
            notes.add(WARNED, entry.place());
        }
        if (table != null) {
            keepToGateway(table);
        }
    }

    private @Nullable Map<ShardId, ? extends CharSequence> split(LiteralRows rows, Table table, Target target) {
        String charset = session.charsets().client().name();
        if (!bulk || !(charset.startsWith("utf8") || charset.equals("binary")) || table.schema() == null) {
            return null;
        }
        if (target.destination() instanceof Target.Destination chosen) {
            keepToGateway(table);
            return rows.columns().isEmpty()
                    ? null
                    : Maps.toMap(table.keyspace().shardsFor(chosen), _ -> rows.into(TableName.of(table.name())));
        }
        if (!table.schema().foreignKeys().isEmpty() && !"0".equals(settings().text(2))) {
            return null;
        }
        return splitters
                .computeIfAbsent(table, _ -> Optional.ofNullable(BulkSplitter.of(session.catalog(), table)))
                .map(splitter -> splitter.split(rows, session.charsets()::exact))
                .orElse(null);
    }

    private Row settings() {
        if (settings == null) {
            settings = session.ask("SELECT @@sql_mode, @@time_zone, @@foreign_key_checks + 0");
        }
        return settings;
    }

    private String settingsSql() {
        Row now = settings();
        return "SET NAMES %s, sql_mode = '%s', time_zone = '%s', foreign_key_checks = %s"
                .formatted(session.charsets().client().name(), now.text(0), now.text(1), now.text(2));
    }

    /** The session's variables may have changed. */
    void forgetSettings() {
        settings = null;
    }

    void keepToGateway(Table table) {
        splitters.put(table, Optional.empty());
    }

    /** Makes all rows so far visible through the gateway, with their lookups' entries. */
    void settle() {
        feeds.finish();
        unindexed.forEach((table, place) -> {
            keepToGateway(table);
            try {
                session.fillLookupsOf(table);
            } catch (SqlError e) {
                throw DumpEntry.failure(place + " and the later rows of " + table.name(), e);
            }
        });
        unindexed.clear();
    }

    @Override
    public void close() {
        feeds.close();
    }
}
