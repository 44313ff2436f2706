package org.shardscope.app.schema.diff;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.shardscope.app.advise.Sources;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.value.SqlError;

/**
 * The tables and views of a keyspace, a shard, a database or a file.
 *
 * @param views the statement that makes each
 */
public record SchemaState(Map<String, CreateTable> tables, Map<String, String> views, Dialect dialect) {
    /** {@code target} is a database, or a keyspace with its shard, where no routing rule or VSchema stands in between. */
    public static SchemaState read(ClusterClient client, String target) throws ClusterException {
        Map<String, CreateTable> tables = new TreeMap<>();
        Map<String, String> views = new TreeMap<>();
        try (SqlSession session = client.openSession(target)) {
            Dialect dialect = ParsedSql.dialectOf(ServerIdentity.of(session));
            SchemaInspector inspector = new SchemaInspector(session);
            for (SchemaInspector.Listed listed : inspector.list()) {
                String shown = inspector.definition(listed.name());
                try {
                    CreateTable.shown(shown, dialect)
                            .ifPresentOrElse(
                                    table -> tables.put(listed.name(), table), () -> views.put(listed.name(), shown));
                } catch (SqlError e) {
                    throw new ClusterException(
                            "The definition of " + listed.name() + " cannot be read: " + e.getMessage(), e);
                }
            }
            return new SchemaState(tables, views, dialect);
        }
    }

    /** A keyspace as its first serving shard has it, or a plain server's database. */
    public static SchemaState of(ClusterClient client, String keyspace) throws ClusterException {
        return read(
                client,
                keyspace
                        + client.topology().keyspace(keyspace).stream()
                                .flatMap(found -> found.servingShards().stream())
                                .findFirst()
                                .map(shard -> ":" + shard.name())
                                .orElse(""));
    }

    /** A schema file or a dump, as a server of that dialect reads it. Of several databases, it takes the one called {@code keyspace}. */
    public static SchemaState of(Path file, String keyspace, Dialect dialect, Consumer<String> notes)
            throws IOException {
        Dump dump = Sources.dump(
                file, keyspace, Optional.of(dialect.isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL), _ -> {});
        dump.notes().forEach(notes);
        try {
            SchemaScript script = dump.requireWhole().schema();
            return new SchemaState(script.tables(), script.views(), dialect);
        } catch (EngineException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    public Set<String> names() {
        return new TreeSet<>(Sets.union(tables.keySet(), views.keySet()));
    }

    /** With the tables and views of these names as the other has them, or lacks them. */
    public SchemaState with(Set<String> names, SchemaState other) {
        return new SchemaState(merged(tables, other.tables, names), merged(views, other.views, names), dialect);
    }

    private static <V> Map<String, V> merged(Map<String, V> own, Map<String, V> other, Set<String> names) {
        Map<String, V> merged = new TreeMap<>(Maps.filterKeys(own, name -> !names.contains(name)));
        merged.putAll(Maps.filterKeys(other, names::contains));
        return merged;
    }
}
