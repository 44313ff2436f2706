package org.shardscope.app.operations.workflow;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.admin.workflow.Groundwork;
import org.shardscope.client.admin.workflow.NewWorkflow;
import org.shardscope.client.admin.workflow.SequenceTables;
import org.shardscope.client.admin.workflow.TableMoves;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.value.SqlError;
import vschema.Vschema;

/** Checks a table move, and works out the VSchema entries and sequences that it needs. It asks the cluster nothing. */
final class MovePlanner {
    private static final Set<String> SHARDING_TYPES =
            Set.of("tinyint", "smallint", "mediumint", "int", "bigint", "char", "varchar", "binary", "varbinary");
    private static final int LONGEST_STEM = 56;

    private final MoveWish wish;
    private final MoveFacts facts;
    private final Vschema.Keyspace source;
    private final Vschema.Keyspace.Builder target;
    private final List<Groundwork.NewSequence> sequences = new ArrayList<>();
    private final List<String> steps = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** {@code steps} has a line for each thing that is made or used. */
    record MovePlan(Groundwork groundwork, List<String> steps, List<String> warnings) {}

    private MovePlanner(MoveWish wish, MoveFacts facts) {
        this.wish = wish;
        this.facts = facts;
        source = facts.vschema(wish.source());
        target = facts.vschema(wish.target()).toBuilder();
    }

    /** @throws InvalidEntry if the move would break queries or lose rows */
    static MovePlan plan(MoveWish wish, MoveFacts facts) throws InvalidEntry {
        MovePlanner planner = new MovePlanner(wish, facts);
        for (String table : wish.tables()) {
            planner.add(table);
        }
        return new MovePlan(
                new Groundwork(facts.vschema(wish.target()), planner.target.build(), List.copyOf(planner.sequences)),
                List.copyOf(planner.steps),
                List.copyOf(planner.warnings));
    }

    /** Empty for a definition that neither kind of server's grammar fits. */
    static Optional<TableSchema> parse(String definition) {
        for (Dialect dialect : List.of(Dialect.MYSQL, Dialect.MARIADB)) {
            try {
                return SchemaScript.parse(definition, dialect).tables().values().stream()
                        .findFirst();
            } catch (SqlError e) {
                // The other dialect may read it.
            }
        }
        return Optional.empty();
    }

    static boolean canShardBy(Column column) {
        return SHARDING_TYPES.contains(column.dataType()) && !column.generated();
    }

    private void add(String name) throws InvalidEntry {
        InvalidEntry.unless(facts.definitions().containsKey(name), wish.source() + " has no table " + name + ".");
        checkNames(name);
        checkOtherRules(name);
        InvalidEntry.unless(
                !facts.filled().contains(name), "%s has a table %s already, with rows.".formatted(wish.target(), name));
        if (facts.onTarget().contains(name)) {
            warnings.add("%s has an empty table %s already. It is used as it is, and cancelling drops it."
                    .formatted(wish.target(), name));
        }
        Optional<TableSchema> table = parse(facts.definitions().getOrDefault(name, ""));
        table.ifPresent(this::checkForeignKeys);
        if (target.getSharded()) {
            shard(table.orElseThrow(() -> new InvalidEntry(
                    "The definition of " + name + " cannot be read, so its keys and ids cannot be checked.")));
        }
    }

    /** The move takes over the table's name in both keyspaces, and its name with no keyspace. */
    private void checkNames(String table) throws InvalidEntry {
        RoutedName home = new RoutedName(wish.source(), table);
        Map<String, String> rules = facts.routes()
                .only(TableMoves.rulesOf(table, wish.source(), wish.target()))
                .rules();
        for (var rule : rules.entrySet()) {
            InvalidEntry.unless(
                    RoutedName.parse(rule.getValue()).equals(home),
                    "A routing rule sends %s to %s, and the move would turn those queries to %s. See the Routing tab."
                            .formatted(rule.getKey(), rule.getValue().isEmpty() ? "no table" : rule.getValue(), home));
        }
        if (rules.containsKey(table) || source.containsTables(table)) {
            return;
        }
        for (var other : facts.vschemas().entrySet()) {
            InvalidEntry.unless(
                    other.getKey().equals(wish.target())
                            || !other.getValue().containsTables(table)
                            || other.getValue().getRequireExplicitRouting(),
                    "For clients with no default keyspace %s means %s.%1$s, and the move would turn them to %s."
                            .formatted(table, other.getKey(), home));
        }
    }

    /** Vitess turns only the move's own rules at the switch, and removes them all on a cancel. */
    private void checkOtherRules(String table) throws InvalidEntry {
        RoutedName home = new RoutedName(wish.source(), table);
        List<String> own = TableMoves.rulesOf(table, wish.source(), wish.target());
        for (var rule : facts.routes().rules().entrySet()) {
            InvalidEntry.unless(
                    own.contains(rule.getKey())
                            || !RoutedName.parse(rule.getValue()).equals(home),
                    "A routing rule sends %s to %s and would not follow the move, so its queries would fail from the switch on. Remove it first, on the Routing tab."
                            .formatted(rule.getKey(), home));
        }
        if (!facts.routes().only(own).rules().isEmpty()) {
            warnings.add(
                    "%s has routing rules already. Cancelling the move removes them too, unless you keep its rules."
                            .formatted(table));
        }
    }

    private void checkForeignKeys(TableSchema table) {
        for (ForeignKey key : table.foreignKeys()) {
            if (!wish.tables().contains(key.parentTable())) {
                warnings.add("%s has a foreign key to %s, which stays in %s."
                        .formatted(table.name(), key.parentTable(), wish.source()));
            } else if (target.getSharded()) {
                warnings.add("On Vitess, the foreign key from %s to %s works only where both rows are on one shard."
                        .formatted(table.name(), key.parentTable()));
            }
        }
    }

    private void shard(TableSchema table) throws InvalidEntry {
        String name = table.name();
        Vschema.Table old = source.getTablesOrDefault(name, Vschema.Table.getDefaultInstance());
        boolean listed = target.containsTables(name);
        Vschema.Table.Builder entry = (listed ? target.getTablesOrThrow(name) : newEntry(table, old)).toBuilder();
        if (entry.getColumnVindexesCount() == 0) {
            steps.add("%s: not split by a vindex, as its VSchema entry says".formatted(name));
        } else {
            Vschema.ColumnVindex primary = entry.getColumnVindexes(0);
            steps.add("%s: sharded by %s with %s%s"
                    .formatted(
                            name,
                            String.join(", ", columns(primary)),
                            typeOf(target, primary),
                            listed ? ", as the VSchema says already" : ""));
            checkShardingColumns(table, primary);
            giveIds(table, old, entry);
            checkUniqueKeys(table, old, entry);
            if (entry.hasAutoIncrement()
                    && !old.hasAutoIncrement()
                    && !facts.cluster().surelyReportsSequenceIds()) {
                warnings.add(
                        "On some builds of Vitess 22 and 23, SELECT LAST_INSERT_ID() after an INSERT into %s will give an earlier id. The id in the INSERT's own reply is right."
                                .formatted(name));
            }
        }
        target.putTables(name, entry.build());
    }

    private Vschema.Table newEntry(TableSchema table, Vschema.Table old) throws InvalidEntry {
        InvalidEntry.unless(
                !SequenceTables.isSequence(old), table.name() + " is a sequence, which needs an unsharded keyspace.");
        if (old.getType().equals("reference")) {
            return old;
        }
        old.getColumnVindexesList().stream()
                .skip(1)
                .forEach(vindex -> warnings.add(
                        "The vindex %s of %s does not move with it.".formatted(vindex.getName(), table.name())));
        Column column = Stream.of(
                        List.of(wish.shardBy()),
                        old.getColumnVindexesCount() > 0 ? columns(old.getColumnVindexes(0)) : List.<String>of(),
                        table.primaryKey())
                .flatMap(List::stream)
                .flatMap(wanted -> column(table, wanted).stream())
                .filter(MovePlanner::canShardBy)
                .findFirst()
                .orElseThrow(() -> new InvalidEntry(table.name()
                        + " has no whole number or string in its primary key. Choose a column to shard by."));
        return old.toBuilder()
                .clearPinned()
                .clearColumnVindexes()
                .addColumnVindexes(Vschema.ColumnVindex.newBuilder()
                        .setName(vindex(ignoresCase(column) ? "unicode_loose_xxhash" : "xxhash"))
                        .setColumn(column.name()))
                .build();
    }

    /** Tables that share a vindex can be joined on their shards. */
    private String vindex(String type) {
        Vschema.Vindex wanted = Vschema.Vindex.newBuilder().setType(type).build();
        for (var known : new TreeMap<>(target.getVindexesMap()).entrySet()) {
            if (known.getValue().equals(wanted)) {
                return known.getKey();
            }
        }
        String name = Groundwork.vindexName(wish.name(), type);
        while (target.containsVindexes(name)) {
            name += "_";
        }
        target.putVindexes(name, wanted);
        return name;
    }

    private void checkShardingColumns(TableSchema table, Vschema.ColumnVindex primary) throws InvalidEntry {
        String type = typeOf(target, primary);
        for (String name : columns(primary)) {
            Column column = column(table, name)
                    .orElseThrow(
                            () -> new InvalidEntry("The VSchema of %s shards %s by %s, which is not a column of it."
                                    .formatted(wish.target(), table.name(), name)));
            if (column.nullable()) {
                warnings.add("%s.%s may be NULL, and a row needs it to find its shard.".formatted(table.name(), name));
            }
            if (ignoresCase(column) && Set.of("xxhash", "binary", "binary_md5").contains(type)) {
                warnings.add(
                        "%s.%s ignores case and the vindex %s does not, so equal values can lie on different shards."
                                .formatted(table.name(), name, type));
            }
        }
    }

    /** Without a sequence each shard would count by itself, or refuse an INSERT that gives no id. */
    private void giveIds(TableSchema table, Vschema.Table old, Vschema.Table.Builder entry) throws InvalidEntry {
        if (!entry.hasAutoIncrement() && old.hasAutoIncrement()) {
            entry.setAutoIncrement(old.getAutoIncrement());
        }
        Optional<Column> counted =
                table.columns().stream().filter(Column::autoIncrement).findFirst();
        if (entry.hasAutoIncrement()) {
            useSequence(table, old, entry.build());
        } else if (counted.isPresent() && source.getSharded()) {
            warnings.add("%s.%s is AUTO_INCREMENT with no sequence. On Vitess each INSERT must give the id itself."
                    .formatted(table.name(), counted.get().name()));
        } else if (counted.isPresent()) {
            RoutedName sequence = makeSequence(table, counted.get().name(), freeName(table.name()));
            entry.getAutoIncrementBuilder().setColumn(counted.get().name()).setSequence(sequence.toString());
        }
    }

    private void useSequence(TableSchema table, Vschema.Table old, Vschema.Table entry) throws InvalidEntry {
        Vschema.AutoIncrement ids = entry.getAutoIncrement();
        Optional<RoutedName> found = SequenceTables.usedBy(entry, facts.vschemas());
        RoutedName named = RoutedName.parse(ids.getSequence());
        // Vitess moves a sequence past the ids only when the source is unsharded.
        InvalidEntry.unless(
                !source.getSharded()
                        || !old.hasAutoIncrement()
                        || found.equals(SequenceTables.usedBy(old, facts.vschemas())),
                "%s takes its ids from %s now. The sequence %s would give them again, so name the same one in the VSchema of %s."
                        .formatted(table.name(), old.getAutoIncrement().getSequence(), named, wish.target()));
        if (source.getSharded() && !old.hasAutoIncrement()) {
            warnings.add("Vitess does not set the sequence %s at the switch. Set it beyond every id of %s yourself."
                    .formatted(named, table.name()));
        }
        if (found.isPresent()) {
            steps.add("%s: %s comes from the sequence %s".formatted(table.name(), ids.getColumn(), found.get()));
            return;
        }
        InvalidEntry.unless(
                (named.keyspace().isEmpty() || named.keyspace().equals(wish.sequenceHome())) && isFree(named.table()),
                "The VSchema gives %s the sequence %s, but no keyspace lists such a sequence."
                        .formatted(table.name(), named));
        makeSequence(table, ids.getColumn(), named.table());
    }

    private RoutedName makeSequence(TableSchema table, String column, String name) throws InvalidEntry {
        InvalidEntry.unless(
                !wish.sequenceHome().isEmpty()
                        && !facts.vschema(wish.sequenceHome()).getSharded(),
                table.name() + " needs a sequence for its ids, and a sequence needs an unsharded keyspace.");
        RoutedName sequence = new RoutedName(wish.sequenceHome(), name);
        sequences.add(
                new Groundwork.NewSequence(sequence, new NewWorkflow.Column(wish.source(), table.name(), column)));
        steps.add("%s: %s comes from the new sequence %s".formatted(table.name(), column, sequence));
        return sequence;
    }

    private String freeName(String table) {
        String stem = table.substring(0, Math.min(table.length(), LONGEST_STEM)) + "_seq";
        String name = stem;
        for (int i = 2; !isFree(name); i++) {
            name = stem + i;
        }
        return name;
    }

    /** In every VSchema, as a second table of a name would make the first one's ambiguous. */
    private boolean isFree(String name) {
        return !facts.namesAtHome().contains(name)
                && facts.vschemas().values().stream().noneMatch(vschema -> vschema.containsTables(name))
                && sequences.stream().noneMatch(made -> made.name().table().equals(name));
    }

    private void checkUniqueKeys(TableSchema table, Vschema.Table old, Vschema.TableOrBuilder entry) {
        for (TableKey key : table.keys()) {
            if (key.unique()
                    && (!source.getSharded() || holdsAcrossShards(table, key, source, old))
                    && !holdsAcrossShards(table, key, target, entry)) {
                warnings.add(
                        "The %s (%s) of %s will hold only within each shard on Vitess, so two shards can take the same value."
                                .formatted(
                                        key.primary() ? "primary key" : "unique key " + key.name(),
                                        String.join(", ", key.columns()),
                                        table.name()));
            }
        }
    }

    private static boolean holdsAcrossShards(
            TableSchema table, TableKey key, Vschema.KeyspaceOrBuilder vschema, Vschema.TableOrBuilder entry) {
        List<List<String>> guards = new ArrayList<>();
        for (Vschema.ColumnVindex vindex : entry.getColumnVindexesList()) {
            Vschema.Vindex definition =
                    vschema.getVindexesOrDefault(vindex.getName(), Vschema.Vindex.getDefaultInstance());
            if (guards.isEmpty()
                    || (definition.getOwner().equals(table.name())
                            && definition.getType().endsWith("_unique"))) {
                guards.add(columns(vindex));
            }
        }
        if (entry.hasAutoIncrement()) {
            guards.add(List.of(entry.getAutoIncrement().getColumn()));
        }
        return guards.stream()
                .anyMatch(guard ->
                        guard.stream().allMatch(column -> key.columns().stream().anyMatch(column::equalsIgnoreCase)));
    }

    private static List<String> columns(Vschema.ColumnVindex vindex) {
        return VSchemas.columnsOf(vindex).stream()
                .map(name -> name.replace("`", ""))
                .toList();
    }

    private static String typeOf(Vschema.KeyspaceOrBuilder vschema, Vschema.ColumnVindex vindex) {
        return vschema.getVindexesOrDefault(vindex.getName(), Vschema.Vindex.getDefaultInstance())
                .getType();
    }

    private static Optional<Column> column(TableSchema table, String name) {
        return table.columns().stream().filter(column -> column.isNamed(name)).findFirst();
    }

    /** A collation that is not named is the server's default, which does. */
    private static boolean ignoresCase(Column column) {
        String collation = column.collation();
        return column.dataType().endsWith("char") && (collation == null || !collation.endsWith("_bin"));
    }
}
