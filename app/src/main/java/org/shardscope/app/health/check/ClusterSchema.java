package org.shardscope.app.health.check;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.shardscope.app.catalog.ClusterCatalog;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.Drift;
import org.shardscope.client.admin.workflow.Traffic;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.Workflows;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.FanOut;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.ViewSchema;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.value.SqlError;

/** Every keyspace's or database's tables, and which of them take traffic. */
public final class ClusterSchema {
    private final Dialect dialect;
    private final boolean hasVSchemas;
    private final Map<String, Drift> drifts = new TreeMap<>();
    private final Map<String, String> definitions = new HashMap<>();
    private final Map<String, String> unread = new TreeMap<>();
    private final Map<String, String> unusable = new TreeMap<>();
    private final Set<String> spare = new HashSet<>();
    private final Map<String, String> unsettled = new TreeMap<>();
    private final Set<String> filled = new HashSet<>();
    private Catalog catalog;

    public ClusterSchema(ClusterFacts facts) throws ClusterException {
        ClusterClient client = facts.client();
        hasVSchemas = client.hasVtctld() || !client.capabilities().sharded();
        try (SqlSession session = client.openSession("")) {
            dialect = ServerIdentity.of(session).isMariaDb() ? Dialect.MARIADB : Dialect.MYSQL;
            catalog = new Catalog(
                    dialect.isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL, List.of(), RoutingRules.NONE);
            if (client.hasVtctld()) {
                readThroughVtctld(facts);
            } else {
                readThroughSql(facts, SchemaInspector.databases(session));
                if (definitions.isEmpty() && unread.isEmpty()) {
                    unread.put("", "This account sees no table.");
                }
            }
        }
    }

    private void readThroughVtctld(ClusterFacts facts) throws ClusterException {
        ClusterCatalog bare = ClusterCatalog.read(facts.client(), Set.of());
        catalog = bare.catalog();
        bare.leftOut()
                .forEach((name, reason) -> (bare.topology().keyspace(name).isPresent() ? unread : unusable)
                        .put(name, "Its VSchema cannot be used here: " + reason + "."));
        var asked = FanOut.ask(
                facts.topology().keyspaces(),
                keyspace -> facts.admin().schemas().drift(keyspace, facts.silentShards()));
        asked.failures().forEach((keyspace, failure) -> unread.put(keyspace.name(), Words.reason(failure)));
        asked.answers().forEach((keyspace, drift) -> {
            drifts.put(keyspace.name(), drift);
            Keyspace known = catalog.findKeyspace(keyspace.name());
            drift.unread().forEach((shard, reason) -> unread.put(keyspace.name() + "/" + shard, reason));
            if (drift.compared().isEmpty()) {
                unread.put(keyspace.name(), "No serving shard has given its tables.");
            } else if (known != null) {
                Map<String, String> commonest = new TreeMap<>();
                drift.tables()
                        .forEach(table -> table.variants().stream()
                                .flatMap(variant -> variant.definition().stream())
                                .findFirst()
                                .ifPresent(definition -> commonest.put(table.name(), definition)));
                add(known, commonest);
            }
        });
        noteRoutedAway();
        Workflows.Listing listing = facts.workflows();
        listing.workflows().forEach(this::noteCopies);
        listing.problems().forEach(problem -> unread.put("Workflows", problem));
    }

    private void readThroughSql(ClusterFacts facts, List<String> databases) {
        for (String name :
                databases.stream().filter(name -> !Catalog.isSystemSchema(name)).toList()) {
            try (SqlSession session = facts.open(
                    facts.shardsOf(name).stream().findFirst().map(facts::target).orElse(name))) {
                SchemaInspector inspector = new SchemaInspector(session);
                Map<String, String> shown = new TreeMap<>();
                for (SchemaInspector.Listed table : inspector.list()) {
                    try {
                        if (!table.view()) {
                            shown.put(table.name(), inspector.definition(table.name()));
                        }
                    } catch (SqlFailure e) {
                        unread.put(name + "." + table.name(), Words.reason(e));
                    }
                }
                add(new Keyspace(name, VSchema.UNSHARDED, List.of("0"), null), shown);
            } catch (ClusterException e) {
                unread.put(name, Words.reason(e));
            }
        }
    }

    private void add(Keyspace keyspace, Map<String, String> shown) {
        Map<String, TableSchema> tables = new HashMap<>();
        Map<String, ViewSchema> views = new HashMap<>();
        Dialect asShown = new Dialect(dialect.server(), dialect.version(), Set.of(Dialect.Mode.ANSI_QUOTES));
        shown.forEach((name, definition) -> {
            try {
                Schema one = SchemaScript.parse(definition, asShown);
                tables.putAll(one.tables());
                views.putAll(one.views());
                definitions.put(keyspace + "." + name, definition);
            } catch (SqlError e) {
                unread.put(keyspace + "." + name, "Its definition cannot be read: " + e.getMessage());
            }
        });
        catalog = catalog.with(keyspace.withSchema(new Schema(tables, views)));
    }

    private void noteRoutedAway() {
        catalog.routingRules().targets().forEach((from, to) -> {
            if (from.contains(".")
                    && !from.contains("@")
                    && !from.replace("`", "").equals(to.replace("`", ""))) {
                spare.add(from.replace("`", ""));
            }
        });
    }

    private void noteCopies(Workflow workflow) {
        for (String table : workflow.tables()) {
            String source = workflow.source().keyspace() + "." + table;
            String target = workflow.target().keyspace() + "." + table;
            filled.add(target);
            if (workflow.movesWholeTables() && workflow.traffic().writes() != Traffic.Share.UNKNOWN) {
                spare.add(workflow.traffic().writes() == Traffic.Share.NONE ? target : source);
            } else if (workflow.kind() == Workflow.Kind.MOVE_TABLES) {
                Stream.of(source, target)
                        .forEach(side -> unsettled.put(side, workflow.id() + " is moving " + table + "."));
            } else if (workflow.kind() == Workflow.Kind.LOOKUP_VINDEX
                    ? workflow.active().copying()
                    : workflow.active()
                            .lag()
                            .filter(lag -> lag.toSeconds() <= 1)
                            .isEmpty()) {
                unsettled.put(target, workflow.id() + " fills " + table + ", and is behind.");
            }
        }
    }

    public Dialect dialect() {
        return dialect;
    }

    /** For a check that needs to know where rows belong. */
    public Catalog catalog() throws ClusterException {
        if (!hasVSchemas) {
            throw new ClusterException("This needs the VSchema from vtctld, which this connection lacks.");
        }
        return catalog;
    }

    /** For resolving a statement's names, which needs no VSchema. */
    public PlanContext context(String keyspace) {
        return PlanContext.offline(catalog, keyspace);
    }

    public Map<String, Drift> drifts() {
        return drifts;
    }

    Map<String, String> unread() {
        return unread;
    }

    /** Why the VSchema entry of each of these tables is not in the catalog. */
    public Map<String, String> unusable() {
        return unusable;
    }

    /** Whether a shard has a table or view of this name. */
    public boolean has(String keyspace, String table) {
        return definitions.containsKey(keyspace + "." + table) || unread.containsKey(keyspace + "." + table);
    }

    /** The side of a move that takes no writes, or a table whose name a routing rule sends elsewhere. */
    public boolean isSpare(String keyspace, String table) {
        return spare.contains(keyspace + "." + table);
    }

    /** Whether a workflow writes to it. */
    public boolean isFilled(String keyspace, String table) {
        return filled.contains(keyspace + "." + table);
    }

    /** Refuses a table whose rows cannot be relied on just now. */
    public void requireSettled(Table table) throws ClusterException {
        if (table.schema() == null) {
            throw new ClusterException(table + " does not exist, or its definition cannot be read.");
        }
        if (isSpare(table.keyspace().name(), table.name())) {
            throw new ClusterException(table + " is a copy that takes no traffic.");
        }
        if (unsettled.get(table.toString()) instanceof String reason) {
            throw new ClusterException(reason);
        }
    }

    /** Those that exist and are not spare, by name. One that its VSchema lacks counts as unsharded. */
    public List<Table> tables() {
        List<Table> tables = new ArrayList<>();
        for (Keyspace keyspace : catalog.keyspaces()) {
            if (keyspace.schema() instanceof Schema schema) {
                new TreeMap<>(schema.tables()).forEach((name, own) -> {
                    if (!isSpare(keyspace.name(), name)) {
                        tables.add(Optional.ofNullable(keyspace.findTable(name))
                                .orElseGet(() -> new Table(keyspace, name, TableRule.UNSHARDED, own)));
                    }
                });
            }
        }
        return tables;
    }

    /** The lines of one of {@link #tables}, which have what its schema leaves out. */
    public CreateTable definition(Table table) {
        return CreateTable.shown(requireNonNull(definitions.get(table.toString())), dialect)
                .orElseThrow();
    }

    /** The keys whose line has none of these words. */
    public List<TableKey> keysWithout(Table table, Set<String> words) {
        return definition(table).parts().stream()
                .flatMap(part -> part.element() instanceof TableKey key
                                && words.stream().noneMatch(ParsedSql.of(part.sql(), dialect)::has)
                        ? Stream.of(key)
                        : Stream.empty())
                .toList();
    }

    /** Whether a search by just this column can use an index. */
    public static boolean leadsIndex(Table table, String column) {
        return requireNonNull(table.schema()).keys().stream()
                .anyMatch(key -> (key.unique() || key.kind() == TableKey.Kind.INDEX)
                        && key.columns().getFirst().equalsIgnoreCase(column));
    }
}
