package org.shardscope.engine.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.value.SqlError;

/** Compares a keyspace's VSchema with its tables, and says where the two disagree, or where Vitess would keep less than one server. */
public final class VSchemaCheck {
    public enum Problem {
        UNLISTED_TABLE,
        MISMATCH,
        UNROUTABLE_VINDEX,
        UNIQUE_WITHIN_SHARD,
        FOREIGN_KEY_WITHIN_SHARD;

        /** Whether the engine keeps the key all the same. */
        public boolean onlyOnVitess() {
            return this == UNIQUE_WITHIN_SHARD || this == FOREIGN_KEY_WITHIN_SHARD;
        }
    }

    /** It prints as one sentence, which starts with its table. */
    public record Finding(String table, Problem problem, String cause) {
        @Override
        public String toString() {
            return table + ": " + cause
                    + switch (problem) {
                        case UNLISTED_TABLE -> ", so it cannot be read or written";
                        case MISMATCH, FOREIGN_KEY_WITHIN_SHARD -> "";
                        case UNROUTABLE_VINDEX -> ", so a search by it asks every shard";
                        case UNIQUE_WITHIN_SHARD -> ", so on Vitess it holds only within a shard";
                    };
        }
    }

    private final Catalog catalog;
    private final Keyspace keyspace;
    private final List<Finding> findings = new ArrayList<>();

    private VSchemaCheck(Catalog catalog, Keyspace keyspace) {
        this.catalog = catalog;
        this.keyspace = keyspace;
    }

    /** There is no finding while the schema is unknown. */
    public static List<Finding> findings(Catalog catalog, Keyspace keyspace) {
        VSchemaCheck check = new VSchemaCheck(catalog, keyspace);
        Schema schema = keyspace.schema();
        if (schema != null) {
            new TreeMap<>(schema.tables()).values().forEach(check::table);
        }
        return List.copyOf(check.findings);
    }

    private void table(TableSchema schema) {
        Table table = keyspace.findTable(schema.name());
        if (table == null) {
            findings.add(new Finding(schema.name(), Problem.UNLISTED_TABLE, "it is not in the VSchema"));
            return;
        }
        try {
            sequence(table);
            table.vindexes().forEach(vindex -> vindex(table, vindex));
        } catch (SqlError e) {
            report(table, e.getMessage());
        }
        if (table.kind() == Table.Kind.ORDINARY) {
            schema.keys().stream().filter(TableKey::unique).forEach(key -> uniqueKey(table, key));
        }
        schema.foreignKeys().forEach(key -> foreignKey(table, key));
    }

    private void sequence(Table table) {
        TableRule.AutoIncrement auto = table.autoIncrement();
        if (auto == null) {
            return;
        }
        if (table.findColumn(auto.column()) == null) {
            report(table, "auto_increment names %s, which is not one of its columns".formatted(auto.column()));
        }
        if (catalog.resolve(auto.sequence(), keyspace).kind() != Table.Kind.SEQUENCE) {
            report(table, "auto_increment names %s, which is not of type sequence".formatted(auto.sequence()));
        }
    }

    private void vindex(Table table, ColumnVindex vindex) {
        String name = vindex.vindex().name();
        for (String column : vindex.columns()) {
            if (table.findColumn(column) == null) {
                report(table, "the vindex %s names %s, which is not one of its columns".formatted(name, column));
                return;
            }
        }
        if (vindex.vindex() instanceof LookupVindex lookup) {
            lookup(table, vindex, lookup);
        } else if (!new VindexRouter(table, vindex).routesEquality()) {
            report(
                    table,
                    Problem.UNROUTABLE_VINDEX,
                    "equal values of %s can have different keyspace ids under %s"
                            .formatted(String.join(", ", vindex.columns()), name));
        }
    }

    private void lookup(Table table, ColumnVindex vindex, LookupVindex lookup) {
        Table backing = catalog.resolve(lookup.table(), keyspace);
        if (backing.columnsComplete() && backing.findColumn(lookup.to()) == null) {
            report(table, "the lookup table %s has no column %s".formatted(backing.name(), lookup.to()));
        }
        String mismatch = LookupColumns.mismatch(lookup, table, vindex, backing);
        if (mismatch != null) {
            report(table, mismatch);
        }
    }

    private void uniqueKey(Table table, TableKey key) {
        boolean holds = table.vindexes().stream()
                .filter(vindex -> vindex.equals(table.primaryVindex())
                        || (vindex.owned() && vindex.vindex().unique()))
                .anyMatch(vindex -> vindex.columns().stream()
                        .allMatch(c -> key.columns().stream().anyMatch(c::equalsIgnoreCase)));
        if (!holds) {
            report(table, Problem.UNIQUE_WITHIN_SHARD, "the unique key %s has no vindex".formatted(key.name()));
        }
    }

    private void foreignKey(Table child, ForeignKey key) {
        Table parent = keyspace.findTable(key.parentTable());
        if (parent == null || parent.kind() == Table.Kind.REFERENCE || liesWith(child, parent, key)) {
            return;
        }
        report(
                child,
                Problem.FOREIGN_KEY_WITHIN_SHARD,
                "Vitess checks the foreign key %s only within a shard, and the row of %s may be on another"
                        .formatted(key.name(), parent.name()));
    }

    private static boolean liesWith(Table child, Table parent, ForeignKey key) {
        if (child.kind() != Table.Kind.ORDINARY || parent.kind() != Table.Kind.ORDINARY) {
            return child.shards().size() == 1 && child.shards().equals(parent.shards());
        }
        ColumnVindex own = child.primaryVindex();
        return parent.vindexes().stream()
                .anyMatch(theirs -> theirs.vindex().equals(own.vindex())
                        && IntStream.range(0, key.columns().size())
                                        .filter(i -> own.indexOf(key.columns().get(i)) >= 0)
                                        .filter(i -> own.indexOf(key.columns().get(i))
                                                == theirs.indexOf(
                                                        key.parentColumns().get(i)))
                                        .count()
                                == own.columns().size());
    }

    private void report(Table table, String mismatch) {
        report(table, Problem.MISMATCH, mismatch);
    }

    private void report(Table table, Problem problem, String cause) {
        findings.add(new Finding(table.name(), problem, cause));
    }
}
