package org.shardscope.engine.gateway.schema;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableName;

/**
 * Where a sharded keyspace keeps the tables that have no vindex, so that an application can migrate it as one database.
 *
 * @param byTable the keyspace that has a table's rows. That is another for a stand-in, which is an empty table behind a
 *     routing rule, and this one for a table that is pinned to its first shard
 * @param pinsNew whether a table that the VSchema lacks is pinned when it is created
 */
public record TableHomes(String keyspace, Map<String, String> byTable, boolean pinsNew) {
    /** The home of a table that no longer has one. */
    public static final String NOWHERE = "";

    public boolean standsIn(String table) {
        return !byTable.getOrDefault(table, keyspace).equals(keyspace);
    }

    public String of(String table) {
        return byTable.getOrDefault(table, NOWHERE);
    }

    /** Old and new names in turn, or none if the statement renames no table. */
    private static List<String> renames(Ddl ddl) {
        List<TableName> names =
                ddl.detail() instanceof DdlDetail.AlterTable alter && alter.newName() instanceof TableName renamed
                        ? List.of(ddl.names().getFirst(), renamed)
                        : ddl.action() == Ddl.Action.RENAME ? ddl.names() : List.of();
        return names.stream().map(TableName::name).toList();
    }

    /**
     * What a statement's renames take along.
     *
     * @param homes those that change
     * @param statements by keyspace, what renames the tables that have the rows
     */
    public record Renaming(Map<String, String> homes, Map<String, String> statements) {}

    public Renaming renaming(Ddl ddl, Keyspace own) {
        List<String> names = renames(ddl);
        Map<String, String> homes = new HashMap<>();
        Map<String, String> statements = new LinkedHashMap<>();
        for (int i = 0; i + 1 < names.size(); i += 2) {
            List<String> pair = names.subList(i, i + 2);
            String home = homes.getOrDefault(pair.getFirst(), of(pair.getFirst()));
            boolean listed =
                    own.findTable(pair.getLast()) != null && of(pair.getLast()).equals(NOWHERE);
            if (!home.equals(NOWHERE) && !listed) {
                homes.put(pair.getFirst(), NOWHERE);
                homes.put(pair.getLast(), home);
                if (!home.equals(keyspace)) {
                    String clause = pair.stream().map(Printer::identifier).collect(Collectors.joining(" TO "));
                    statements.merge(home, "RENAME TABLE " + clause, (earlier, _) -> earlier + ", " + clause);
                }
            }
        }
        return new Renaming(homes, statements);
    }
}
