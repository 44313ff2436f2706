package org.shardscope.client.admin.workflow;

import static org.shardscope.client.sql.SqlSession.quoteName;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.admin.schema.Migrations;
import org.shardscope.client.admin.schema.SchemaChange;
import org.shardscope.client.admin.schema.Schemas;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Keyspace;
import vschema.Vschema;

/** Finds, makes and drops the sequences that take the place of AUTO_INCREMENT in a sharded keyspace. */
public final class SequenceTables {
    private static final String TYPE = "sequence";

    /** Kept in the table, so that a cancel from any computer drops no sequence but ours. */
    private static final String MARK = "Made by Shardscope for a table move";

    private final ClusterClient client;
    private final VSchemas vschemas;

    SequenceTables(ClusterClient client) {
        this.client = client;
        vschemas = new VSchemas(client);
    }

    /** The sequence that a VSchema entry draws from, if it names one that some keyspace has. */
    public static Optional<RoutedName> usedBy(Vschema.Table entry, Map<String, Vschema.Keyspace> vschemas) {
        RoutedName named = RoutedName.parse(entry.getAutoIncrement().getSequence());
        return new TreeMap<>(vschemas)
                .entrySet().stream()
                        .filter(each ->
                                named.keyspace().isEmpty() || named.keyspace().equals(each.getKey()))
                        .filter(each -> isSequence(
                                each.getValue().getTablesOrDefault(named.table(), Vschema.Table.getDefaultInstance())))
                        .map(each -> new RoutedName(each.getKey(), named.table()))
                        .findFirst();
    }

    public static boolean isSequence(Vschema.Table entry) {
        return entry.getType().equals(TYPE);
    }

    void createTable(RoutedName name) throws ClusterException {
        alter(
                name,
                "CREATE TABLE %s (id INT PRIMARY KEY COMMENT '%s', next_id BIGINT, cache BIGINT) COMMENT 'vitess_sequence'"
                        .formatted(quoteName(name.table()), MARK));
    }

    /** The source goes on counting, so a switch of writes sets the sequence again. */
    void initialise(Groundwork.NewSequence sequence) throws ClusterException {
        RoutedName name = sequence.name();
        NewWorkflow.Column ids = sequence.ids();
        try (SqlSession session = client.openSession(name.keyspace())) {
            BigInteger highest = number(
                            session,
                            "SELECT MAX(%s) FROM %s.%s"
                                    .formatted(
                                            quoteName(ids.name()), quoteName(ids.keyspace()), quoteName(ids.table())))
                    .orElse(BigInteger.ZERO);
            session.execute(
                    "INSERT INTO %s (id, next_id, cache) VALUES (0, %s, 1000)"
                            .formatted(
                                    quoteName(name.table()),
                                    highest.max(BigInteger.ZERO).add(BigInteger.ONE)),
                    0);
        }
        Vschema.Keyspace vschema = vschemas.get(name.keyspace());
        vschemas.replace(
                name.keyspace(),
                vschema,
                vschema.toBuilder()
                        .putTables(
                                name.table(),
                                Vschema.Table.newBuilder().setType(TYPE).build())
                        .build());
    }

    /**
     * Uses up the ids that the sequence's tablet has reserved, so that its next id comes from the table. After a
     * reversal the source has counted on into that range, and Vitess 19 forgets it only if the source has passed its end.
     */
    void spendReserve(RoutedName name) throws ClusterException {
        String table = quoteName(name.table());
        String end = "SELECT next_id FROM " + table + " WHERE id = 0";
        try (SqlSession session = client.openSession(name.keyspace())) {
            if (number(session, end).isEmpty()) {
                return;
            }
            BigInteger taken =
                    number(session, "SELECT NEXT 1 VALUES FROM " + table).orElseThrow();
            BigInteger left = number(session, end).orElseThrow().subtract(taken).subtract(BigInteger.ONE);
            if (left.signum() > 0) {
                session.query("SELECT NEXT " + left + " VALUES FROM " + table);
            }
        }
    }

    private static Optional<BigInteger> number(SqlSession session, String query) throws ClusterException {
        return session.query(query).column(0).stream().findFirst().map(BigInteger::new);
    }

    boolean isOurs(RoutedName name, Keyspace home) throws ClusterException {
        return new Schemas(client)
                .baseTables(home).stream()
                        .anyMatch(table -> table.name().equals(name.table())
                                && table.definition().contains(MARK));
    }

    void drop(RoutedName name) throws ClusterException {
        Vschema.Keyspace vschema = vschemas.get(name.keyspace());
        if (vschema.containsTables(name.table())) {
            vschemas.replace(
                    name.keyspace(),
                    vschema,
                    vschema.toBuilder().removeTables(name.table()).build());
        }
        alter(name, "DROP TABLE IF EXISTS " + quoteName(name.table()));
    }

    private void alter(RoutedName name, String statement) throws ClusterException {
        new Migrations(client)
                .submit(new SchemaChange(name.keyspace(), List.of(statement), SchemaChange.Strategy.DIRECT));
    }
}
