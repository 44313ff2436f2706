package org.shardscope.engine.gateway.schema;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.value.SqlError;

/** Refuses the schema changes after which the shards would no longer answer as one server. */
final class DdlRules {
    private static final Set<String> ENGINES_WITHOUT_TRANSACTIONS = Set.of(
            "myisam",
            "aria",
            "maria",
            "memory",
            "heap",
            "csv",
            "archive",
            "blackhole",
            "mrg_myisam",
            "merge",
            "federated");

    private DdlRules() {}

    static void checkKind(Ddl ddl) {
        if (ddl.temporary() && ddl.action() != Ddl.Action.DROP) {
            throw SqlError.unsupported("temporary tables, as a session has no one server to keep them");
        }
        if (!ddl.kind().belongsInKeyspace()) {
            throw SqlError.unsupported("%s %s"
                    .formatted(ddl.action(), ddl.kind())
                    .replace('_', ' ')
                    .toUpperCase(Locale.ROOT));
        }
        List<String> engines =
                switch (ddl.detail()) {
                    case CreateTable create -> create.options().engines();
                    case DdlDetail.AlterTable alter -> alter.options().engines();
                    case null, default -> List.of();
                };
        for (String engine : engines) {
            if (ENGINES_WITHOUT_TRANSACTIONS.contains(engine.toLowerCase(Locale.ROOT))) {
                throw SqlError.unsupported("the storage engine " + engine + ", which cannot roll back. Use InnoDB");
            }
        }
    }

    static void checkSharded(Ddl ddl, Keyspace keyspace, Catalog catalog) {
        if (ddl.action() == Ddl.Action.RENAME) {
            for (int i = 0; i + 1 < ddl.names().size(); i += 2) {
                checkRename(
                        keyspace,
                        ddl.names().get(i).name(),
                        ddl.names().get(i + 1).name());
            }
        }
        if (ddl.detail() instanceof DdlDetail.AlterTable alter) {
            String name = ddl.names().getFirst().name();
            if (alter.partitionPeer() != null) {
                throw SqlError.unsupported("moving a partition between tables in a sharded keyspace");
            }
            if (alter.added().stream().anyMatch(ColumnSpec::autoIncrement)) {
                throw SqlError.unsupported(
                        "adding an AUTO_INCREMENT column in a sharded keyspace, as each shard would number its rows from 1");
            }
            if (alter.newName() != null) {
                checkRename(keyspace, name, alter.newName().name());
            }
            Table table = keyspace.findTable(name);
            if (table != null) {
                new VindexColumnChange(catalog, table, alter).check();
            }
        }
    }

    private static void checkRename(Keyspace keyspace, String from, String to) {
        Table source = keyspace.findTable(from);
        Table target = keyspace.findTable(to);
        boolean samePlace = source != null
                && target != null
                && source.kind() == target.kind()
                && source.shards().equals(target.shards())
                && source.vindexes().equals(target.vindexes());
        if (target != null && !samePlace) {
            throw SqlError.unsupported(
                    "renaming '%s' to '%s', whose rows the VSchema places differently".formatted(from, to));
        }
    }
}
