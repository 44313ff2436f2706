package org.shardscope.app.incidents.history;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.shardscope.app.monitor.history.Database;

/** The tables of {@code incidents.db}. */
final class IncidentFile {
    static final String NAME = "incidents.db";

    private static final Database.Format FORMAT = new Database.Format(
            1,
            List.of(
                    "CREATE TABLE server (id INTEGER PRIMARY KEY, keyspace TEXT NOT NULL, shard TEXT NOT NULL, name TEXT NOT NULL, seen INTEGER NOT NULL, UNIQUE (keyspace, shard, name))",
                    "CREATE TABLE label (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, seen INTEGER NOT NULL)",
                    """
            CREATE TABLE statement (id INTEGER PRIMARY KEY, key INTEGER NOT NULL UNIQUE, seen INTEGER NOT NULL,
              database TEXT NOT NULL, as_written INTEGER NOT NULL, tag TEXT NOT NULL, text TEXT NOT NULL)""",
                    """
            CREATE TABLE bucket (id INTEGER PRIMARY KEY, step INTEGER NOT NULL, topic TEXT NOT NULL, began INTEGER NOT NULL,
              summed INTEGER NOT NULL, bytes INTEGER NOT NULL, UNIQUE (step, topic, began))""",
                    "CREATE INDEX bucket_unsummed ON bucket (step, began) WHERE NOT summed",
                    // Apart from its bucket, so that a sum of sizes or a change of a mark reads no cells.
                    "CREATE TABLE cells (bucket INTEGER PRIMARY KEY, data BLOB NOT NULL)",
                    "CREATE TRIGGER bucket_deleted AFTER DELETE ON bucket BEGIN DELETE FROM cells WHERE bucket = old.id; END",
                    "CREATE TABLE moment (began INTEGER PRIMARY KEY, step INTEGER NOT NULL, bytes INTEGER NOT NULL, data BLOB NOT NULL)",
                    "CREATE INDEX moment_size ON moment (step, began, bytes)",
                    """
            CREATE TABLE blocking (server INTEGER, connection INTEGER, began INTEGER, ended INTEGER NOT NULL,
              data BLOB NOT NULL, PRIMARY KEY (server, connection, began))""",
                    "CREATE TABLE deadlock (time INTEGER NOT NULL, data BLOB NOT NULL)",
                    """
            CREATE TABLE limitation (problem TEXT, began INTEGER, ended INTEGER NOT NULL, remedy TEXT NOT NULL,
              servers TEXT NOT NULL, PRIMARY KEY (problem, began))"""));

    private IncidentFile() {}

    static Database open(Path folder) throws SQLException, IOException {
        return Database.open(folder.resolve(NAME), FORMAT);
    }
}
