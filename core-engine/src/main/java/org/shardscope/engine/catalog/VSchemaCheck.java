package org.shardscope.engine.catalog;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.value.SqlError;

/** Compares a keyspace's VSchema with its tables, and says where the two disagree, or where Vitess would keep less than one server. */
public final class VSchemaCheck {
    /** Baselines store the names. */
    public enum Problem {
        UNLISTED_TABLE,
        MISMATCH,
        UNROUTABLE_VINDEX,
        UNIQUE_WITHIN_SHARD,
        FOREIGN_KEY_WITHIN_SHARD,
        CASCADE_PAST_VINDEX,
        COUNTER_WITHIN_SHARD,
        GENERATED_VINDEX_COLUMN,
        VALUE_HASHED_AS_WRITTEN,
        PINNED_TABLE,
        REFERENCE_COPY,
        SHARDED_VIEW,
        VINDEX_PARAMETER,
        UNQUOTED_LOOKUP_NAME,
        MARIADB_COLUMN;

        /** Whether the local engine gets it right all the same. */
        public boolean onlyOnVitess() {
            return compareTo(UNROUTABLE_VINDEX) > 0;
        }
    }

    /**
     * It prints as one sentence, which starts with its table.
     *
     * @param subject the key, column or vindex at fault; empty if it is the table itself
     * @param cause what is wrong, and what that does to an application
     * @param remedy whole sentences
     */
    public record Finding(String table, Problem problem, String subject, String cause, String remedy) {
        @Override
        public String toString() {
            return table + ": " + cause;
        }

        public String withRemedy() {
            return this + ". " + remedy;
        }
    }

    private static final Set<String> MARIADB_TYPES = Set.of("uuid", "inet4", "inet6");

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
            new TreeSet<>(schema.views().keySet()).forEach(check::view);
        }
        return List.copyOf(check.findings);
    }

    /** Those of one table of the keyspace. */
    public static List<Finding> findings(Catalog catalog, Keyspace keyspace, TableSchema table) {
        VSchemaCheck check = new VSchemaCheck(catalog, keyspace);
        check.table(table);
        return List.copyOf(check.findings);
    }

    private void table(TableSchema schema) {
        if (catalog.routingRules().redirects(keyspace.name(), schema.name())) {
            return;
        }
        Table table = keyspace.findTable(schema.name());
        if (table == null) {
            findings.add(new Finding(
                    schema.name(),
                    Problem.UNLISTED_TABLE,
                    "",
                    "it is not in the VSchema, so it cannot be read or written",
                    "Give it a vindex, or move it to an unsharded keyspace."));
            return;
        }
        try {
            sequence(table);
            table.vindexes().forEach(vindex -> vindex(table, vindex));
        } catch (SqlError e) {
            mismatch(table, e.getMessage());
        }
        placement(table);
        if (table.kind() == Table.Kind.ORDINARY) {
            schema.keys().stream().filter(TableKey::unique).forEach(key -> uniqueKey(table, key));
            schema.columns().stream().filter(Column::autoIncrement).forEach(column -> counter(table, column));
        }
        schema.foreignKeys().forEach(key -> foreignKey(table, key));
        schema.columns().forEach(column -> type(table, column));
    }

    private void view(String name) {
        if (keyspace.sharded()
                && keyspace.findTable(name) == null
                && !catalog.routingRules().redirects(keyspace.name(), name)) {
            findings.add(new Finding(
                    name,
                    Problem.SHARDED_VIEW,
                    "",
                    "it is a view in a sharded keyspace, so on Vitess with default flags a query of it fails with 'table not found'",
                    "Start vtgate with --enable-views and the tablets with --queryserver-enable-views."));
        }
    }

    private void placement(Table table) {
        if (table.kind() == Table.Kind.SEQUENCE && keyspace.sharded()) {
            report(
                    table,
                    Problem.PINNED_TABLE,
                    "",
                    "it is a sequence in a sharded keyspace, so Vitess asks any shard for ids, and inserts that need an id fail or repeat one",
                    "Move it to an unsharded keyspace.");
        } else if (table.kind() == Table.Kind.PINNED) {
            report(
                    table,
                    Problem.PINNED_TABLE,
                    "",
                    "it is pinned, so on Vitess every insert fails with error 1173",
                    "Give it a vindex, and a sequence if it has AUTO_INCREMENT. Or create it in an unsharded keyspace, with a routing rule that leads there.");
        } else if (table.rule().source() != null) {
            report(
                    table,
                    Problem.REFERENCE_COPY,
                    "",
                    "Vitess writes only to its source %s, so reads of this copy miss the changes"
                            .formatted(table.rule().source()),
                    "Keep the copy up to date with a Materialize workflow, which lags a little.");
        }
    }

    private void sequence(Table table) {
        TableRule.AutoIncrement auto = table.autoIncrement();
        if (auto == null) {
            return;
        }
        if (table.findColumn(auto.column()) == null) {
            mismatch(table, "auto_increment names %s, which is not one of its columns".formatted(auto.column()));
        }
        if (catalog.resolve(auto.sequence(), keyspace).kind() != Table.Kind.SEQUENCE) {
            mismatch(table, "auto_increment names %s, which is not of type sequence".formatted(auto.sequence()));
        }
    }

    private void counter(Table table, Column column) {
        if (!isFromSequence(table, column.name())) {
            boolean routes = table.vindexes().stream().anyMatch(vindex -> vindex.indexOf(column.name()) >= 0);
            report(
                    table,
                    Problem.COUNTER_WITHIN_SHARD,
                    column.name(),
                    "the AUTO_INCREMENT column %s has no sequence, so on Vitess %s"
                            .formatted(
                                    column.name(),
                                    routes
                                            ? "a row that leaves it out is placed as if it were NULL, and searches miss it"
                                            : "two shards give the same ids"),
                    "Give it a sequence in an unsharded keyspace, starting above the ids in use.");
        }
    }

    private static boolean isFromSequence(Table table, String column) {
        return table.autoIncrement() instanceof TableRule.AutoIncrement auto
                && auto.column().equalsIgnoreCase(column);
    }

    private void vindex(Table table, ColumnVindex vindex) {
        String name = vindex.vindex().name();
        for (String columnName : vindex.columns()) {
            Column column = table.findColumn(columnName);
            if (column == null) {
                mismatch(table, "the vindex %s names %s, which is not one of its columns".formatted(name, columnName));
                return;
            }
            if (column.generated()) {
                report(
                        table,
                        Problem.GENERATED_VINDEX_COLUMN,
                        name,
                        "the vindex %s is on the generated column %s, so on Vitess every insert fails"
                                .formatted(name, column.name()),
                        "Make it a plain column that the application fills.");
            }
        }
        switch (vindex.vindex()) {
            case LookupVindex lookup -> lookup(table, vindex, lookup);
            case ComputedVindex computed -> computed(table, vindex, computed);
        }
    }

    private void computed(Table table, ColumnVindex vindex, ComputedVindex computed) {
        if (!new VindexRouter(table, vindex).routesEquality()) {
            report(
                    table,
                    Problem.UNROUTABLE_VINDEX,
                    computed.name(),
                    "equal values of %s can have different keyspace ids under %s, so a local cluster asks every shard for them, and Vitess can miss rows or store duplicates"
                            .formatted(String.join(", ", vindex.columns()), computed.name()),
                    "Shard by an integer, by bytes, or by text under unicode_loose_xxhash in a collation of no one language.");
            return;
        }
        for (int i = 0; i < vindex.columns().size(); i++) {
            Column column = table.column(vindex.columns().get(i));
            boolean manySpellings = EnumSet.of(
                            TypeFamily.DECIMAL, TypeFamily.DATE, TypeFamily.DATETIME, TypeFamily.ENUM)
                    .contains(TypeFamily.of(column));
            if (manySpellings && computed.function().input(i) != KeyFunction.Input.NOTHING) {
                report(
                        table,
                        Problem.VALUE_HASHED_AS_WRITTEN,
                        column.name(),
                        "Vitess hashes the %s column %s as a statement spells it, so a search that spells a value in another way misses its row"
                                .formatted(column.dataType(), column.name()),
                        "Shard by an integer, or always spell its values as the server prints them.");
            }
        }
    }

    private void lookup(Table table, ColumnVindex vindex, LookupVindex lookup) {
        Table backing = catalog.resolve(lookup.table(), keyspace);
        if (backing.columnsComplete() && backing.findColumn(lookup.to()) == null) {
            mismatch(table, "the lookup table %s has no column %s".formatted(backing.name(), lookup.to()));
        }
        if (LookupColumns.mismatch(lookup, table, vindex, backing) instanceof String mismatch) {
            mismatch(table, mismatch);
        }
        for (String param : lookup.params().keySet()) {
            boolean unknown =
                    switch (param) {
                        case "cost" -> true;
                        case "autocommit", "multi_shard_autocommit" ->
                            lookup.type().startsWith("consistent_");
                        case "no_verify" -> !List.of("lookup", "lookup_unique").contains(lookup.type());
                        default -> false;
                    };
            if (unknown) {
                report(
                        table,
                        Problem.VINDEX_PARAMETER,
                        lookup.name() + "." + param,
                        "Vitess has no parameter %s for the %s vindex %s, so it ignores it, and ApplyVSchema --strict refuses the VSchema"
                                .formatted(param, lookup.type(), lookup.name()),
                        "Remove the parameter.");
            }
        }
        Stream.concat(lookup.from().stream(), Stream.of(lookup.to()))
                .filter(column -> !Printer.identifier(column).equals(column))
                .forEach(column -> report(
                        table,
                        Problem.UNQUOTED_LOOKUP_NAME,
                        lookup.name() + "." + column,
                        "Vitess does not quote the column %s of the lookup table %s, so statements that use the vindex %s can fail with a syntax error"
                                .formatted(column, backing.name(), lookup.name()),
                        "Give the lookup table's column a name that needs no quotes."));
    }

    private void uniqueKey(Table table, TableKey key) {
        Predicate<String> inKey = column -> key.parts().stream()
                .anyMatch(part -> part.prefix() == 0 && part.column().equalsIgnoreCase(column));
        boolean holds = key.columns().stream().anyMatch(column -> isFromSequence(table, column))
                || table.vindexes().stream()
                        .filter(vindex -> vindex.equals(table.primaryVindex())
                                || (vindex.vindex().unique()
                                        && (vindex.owned() || !(vindex.vindex() instanceof LookupVindex))))
                        .anyMatch(vindex -> vindex.columns().stream().allMatch(inKey));
        if (!holds) {
            report(
                    table,
                    Problem.UNIQUE_WITHIN_SHARD,
                    key.name(),
                    "the unique key %s has no vindex, so on Vitess it holds only within a shard, and duplicates are stored with no error"
                            .formatted(key.name()),
                    key.parts().size() == 1 && key.whole()
                            ? "Give %s a consistent_lookup_unique vindex, or shard by it."
                                    .formatted(key.columns().getFirst())
                            : "Shard by one of its whole columns, or leave the table unsharded.");
        }
    }

    private void foreignKey(Table child, ForeignKey key) {
        String home = key.parent().schema() instanceof String named && catalog.findKeyspace(named) != null
                ? named
                : keyspace.name();
        Table parent = catalog.findResolved(home + "." + key.parentTable(), keyspace);
        if (parent == null) {
            return;
        }
        String drop = "ALTER TABLE %s DROP FOREIGN KEY %s"
                .formatted(Printer.identifier(child.name()), Printer.identifier(key.name()));
        boolean together = parent.keyspace().name().equals(keyspace.name())
                && (parent.kind() == Table.Kind.REFERENCE || liesWith(child, parent, key));
        if (!together) {
            report(
                    child,
                    Problem.FOREIGN_KEY_WITHIN_SHARD,
                    key.name(),
                    "Vitess checks the foreign key %s only within a shard, and the row of %s may be on another, so valid inserts fail with error 1452, and deleting a parent can leave orphans"
                            .formatted(key.name(), parent.name()),
                    "Shard both tables by its columns, or leave both unsharded, or run %s and keep the rule in the application."
                            .formatted(drop));
            return;
        }
        boolean rewrites = key.onUpdate().changesChildren() || key.onDelete() == ForeignKey.Action.SET_NULL;
        for (ColumnVindex vindex : child.vindexes()) {
            boolean changed = rewrites && key.columns().stream().anyMatch(column -> vindex.indexOf(column) >= 0);
            // Vitess refuses to update a parent's sharding key, so no update cascades from it.
            boolean reachable = key.onDelete() == ForeignKey.Action.SET_NULL
                    || parent.kind() != Table.Kind.ORDINARY
                    || !vindex.equals(child.primaryVindex());
            // A consistent lookup gets over an entry that has lost its row.
            boolean orphaned = key.onDelete() == ForeignKey.Action.CASCADE
                    && vindex.owned()
                    && !vindex.vindex().type().startsWith("consistent_");
            if ((changed && reachable) || orphaned) {
                report(
                        child,
                        Problem.CASCADE_PAST_VINDEX,
                        key.name() + "." + vindex.vindex().name(),
                        "Vitess does not see what the foreign key %s cascades, so under the vindex %s %s"
                                .formatted(
                                        key.name(),
                                        vindex.vindex().name(),
                                        orphaned
                                                ? "deleted rows keep their entries, and their values cannot be used again"
                                                : "changed rows are looked for on the wrong shard"),
                        "Make the change in the application, and run %s.".formatted(drop));
            }
        }
    }

    /** Vitess runs on MySQL alone. */
    private void type(Table table, Column column) {
        String collation = column.collation();
        boolean unknown = collation != null
                && Collations.of(ServerKind.MYSQL).byName(collation).isEmpty()
                && Collations.of(ServerKind.MARIADB).byName(collation).isPresent();
        if (unknown || MARIADB_TYPES.contains(column.dataType())) {
            String what = unknown ? "the collation " + collation : "the type " + column.dataType();
            if (findings.stream()
                    .noneMatch(found -> found.table().equals(table.name())
                            && found.subject().equals(what))) {
                report(
                        table,
                        Problem.MARIADB_COLUMN,
                        what,
                        "%s has %s, which only MariaDB has, so the table cannot be created on Vitess"
                                .formatted(column.name(), what),
                        "Choose one that MySQL has.");
            }
        }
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

    private void mismatch(Table table, String cause) {
        report(table, Problem.MISMATCH, cause, cause, "Make the VSchema and the tables agree.");
    }

    private void report(Table table, Problem problem, String subject, String cause, String remedy) {
        findings.add(new Finding(table.name(), problem, subject, cause, remedy));
    }
}
