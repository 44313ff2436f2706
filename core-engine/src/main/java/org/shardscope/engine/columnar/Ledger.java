package org.shardscope.engine.columnar;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.engine.binlog.Checkpoint;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.plan.context.StoredTable;

/** A learner's position and whole tables, stored in the transactions that change its rows. */
record Ledger(Connection store, ShardId shard) {
    private static final ObjectMapper JSON = new ObjectMapper();

    record Entry(StoredTable layout, String stored) {}

    static void prepare(Connection store) throws SQLException {
        ColumnDatabase.run(
                store, "CREATE TABLE IF NOT EXISTS learner (shard VARCHAR, history VARCHAR, checkpoint VARCHAR)");
        ColumnDatabase.run(
                store, "CREATE TABLE IF NOT EXISTS followed (shard VARCHAR, layout VARCHAR, stored VARCHAR)");
    }

    /** Drops other shards' tables, and what copies left behind. No copy may be under way. */
    static void keepOnly(Connection store, Set<ShardId> shards) throws SQLException {
        Object names = store.createArrayOf(
                "VARCHAR", shards.stream().map(ShardId::toString).toArray());
        ColumnDatabase.run(store, "DELETE FROM learner WHERE NOT list_contains(?, shard)", names);
        ColumnDatabase.run(store, "DELETE FROM followed WHERE NOT list_contains(?, shard)", names);
        for (List<String> orphan : ColumnDatabase.query(
                store,
                "SELECT table_name FROM duckdb_tables() WHERE table_name LIKE 't%' AND table_name NOT IN (SELECT stored FROM followed)")) {
            ColumnDatabase.run(store, "DROP TABLE " + orphan.getFirst());
        }
    }

    /** The history and the checkpoint; empty for a new learner. */
    List<String> position() throws SQLException {
        return own("SELECT shard, history, checkpoint FROM learner").findFirst().orElse(List.of());
    }

    void savePosition(String history, Checkpoint checkpoint) throws SQLException {
        if (ColumnDatabase.run(
                        store,
                        "UPDATE learner SET history = ?, checkpoint = ? WHERE shard = ?",
                        history,
                        checkpoint.toString(),
                        shard.toString())
                == 0) {
            ColumnDatabase.run(
                    store, "INSERT INTO learner VALUES (?, ?, ?)", shard.toString(), history, checkpoint.toString());
        }
    }

    void removePosition() throws SQLException {
        ColumnDatabase.run(store, "DELETE FROM learner WHERE shard = ?", shard.toString());
    }

    List<Entry> tables() throws SQLException {
        List<Entry> tables = new ArrayList<>();
        for (List<String> row :
                own("SELECT shard, layout, stored FROM followed").toList()) {
            try {
                tables.add(new Entry(JSON.readValue(row.getFirst(), StoredTable.class), row.getLast()));
            } catch (JsonProcessingException e) {
                throw new SQLException("the layout of " + row.getLast() + " is damaged", e);
            }
        }
        return tables;
    }

    void add(FollowedTable table) throws SQLException {
        ColumnDatabase.run(
                store,
                "INSERT INTO followed VALUES (?, ?, ?)",
                shard.toString(),
                JSON.valueToTree(table.layout).toString(),
                table.stored);
    }

    void remove(FollowedTable table) throws SQLException {
        ColumnDatabase.run(store, "DELETE FROM followed WHERE stored = ?", table.stored);
    }

    private Stream<List<String>> own(String query) throws SQLException {
        return ColumnDatabase.query(store, query).stream()
                .filter(row -> row.getFirst().equals(shard.toString()))
                .map(row -> row.subList(1, row.size()));
    }
}
