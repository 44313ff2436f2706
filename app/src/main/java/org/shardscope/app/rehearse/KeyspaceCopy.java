package org.shardscope.app.rehearse;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.util.concurrent.RateLimiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.admin.routing.RoutingRuleAdmin;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.JobControl;
import org.shardscope.client.throttler.ThrottleGate;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.VSchemaException;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.control.topology.Seed;
import org.shardscope.engine.control.topology.SeedSource;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;

/**
 * A cluster with another's keyspace: its tables, VSchema and shard ranges, and its rows if asked. The other is only read.
 * What is read goes to a file first, so that production never waits for this machine's servers. Closing deletes the file.
 */
final class KeyspaceCopy implements SeedSource, AutoCloseable {
    /** The name by which the throttler knows the copy. */
    private static final String APP = "shardscope-rehearsal";

    private final ClusterClient client;
    private final String keyspace;
    private final boolean withRows;
    private final ClusterOptions options;
    private final Consumer<String> progress;
    private final RateLimiter pace = Dump.pace();
    private final List<String> notes = new ArrayList<>();
    private @Nullable Path file;

    KeyspaceCopy(
            ClusterClient client,
            String keyspace,
            boolean withRows,
            ClusterOptions options,
            Consumer<String> progress) {
        this.client = client;
        this.keyspace = keyspace;
        this.withRows = withRows;
        this.options = options;
        this.progress = progress;
    }

    /** What was copied, and from where, in sentences. */
    List<String> notes() {
        return List.copyOf(notes);
    }

    @Override
    public Seed expected() {
        throw new EngineException(options.folder() + " has a cluster already. Choose another folder.");
    }

    @Override
    public Seed seed() {
        try {
            progress.accept("Reading the VSchema of " + keyspace);
            Topology topology = client.topology();
            var _ = servingShards(topology, keyspace);
            CopyScope scope = new CopyScope(
                    keyspace, new VSchemas(client).all(), RoutingRules.of(new RoutingRuleAdmin(client).read()));
            Map<String, List<Shard>> shards = new LinkedHashMap<>();
            for (String name : scope.keyspaces()) {
                shards.put(name, servingShards(topology, name));
            }
            Map<String, List<String>> ranges = Map.copyOf(Maps.transformValues(
                    shards, all -> all.stream().map(Shard::name).toList()));
            VSchemaDocument vschemas = scope.vschemas();
            new Seed(keyspace, vschemas, null, false, ranges).requireRoom(options.replicas());

            Path script = Files.createTempFile(options.folder(), "rehearsal", ".sql");
            file = script;
            try (Writer out = Files.newBufferedWriter(script)) {
                write(scope, shards, out);
            }
            return new Seed(
                    keyspace,
                    vschemas,
                    Dump.of("the copy of " + keyspace, MoreFiles.asByteSource(script), keyspace),
                    false,
                    ranges);
        } catch (ClusterException | IOException | UncheckedIOException | VSchemaException e) {
            throw new EngineException(keyspace + " could not be copied. " + Words.reason(e), e);
        }
    }

    private static List<Shard> servingShards(Topology topology, String name) throws ClusterException {
        return topology.keyspace(name)
                .map(Keyspace::servingShards)
                .filter(shards -> !shards.isEmpty())
                .orElseThrow(() -> new ClusterException("No keyspace '" + name + "' is serving."));
    }

    /** Owned lookup tables come last, and the gateway then fills them, so they fit the rows whenever each was read. */
    private void write(CopyScope scope, Map<String, List<Shard>> shards, Writer out)
            throws ClusterException, IOException {
        Map<String, String> views = new LinkedHashMap<>();
        StringBuilder last = new StringBuilder();
        List<RoutedName> filled = new ArrayList<>();
        for (Map.Entry<String, List<Shard>> each : shards.entrySet()) {
            String name = each.getKey();
            progress.accept("Reading the tables of " + name);
            try (SqlSession session =
                    client.openSession(name + ":" + each.getValue().getFirst().name())) {
                if (name.equals(keyspace)) {
                    out.append("-- Server version: "
                                    + (ServerIdentity.of(session).isMariaDb() ? "MariaDB" : "MySQL") + "\n")
                            .append(
                                    "SET foreign_key_checks = 0, sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES', time_zone = '+00:00';\n");
                }
                out.append(use(name))
                        .append("ALTER DATABASE COLLATE "
                                + session.query("SELECT @@collation_database")
                                        .column(0)
                                        .getFirst() + ";\n");
                SchemaInspector inspector = new SchemaInspector(session);
                List<String> copied = new ArrayList<>();
                for (SchemaInspector.Listed listed : inspector.list()) {
                    RoutedName table = new RoutedName(name, listed.name());
                    if (!scope.includes(table)) {
                        continue;
                    }
                    copied.add(listed.name());
                    String definition = inspector.definition(listed.name()) + ";\n";
                    if (listed.view()) {
                        views.put(listed.name(), use(name) + definition);
                    } else if (scope.isOwnedLookup(table)) {
                        last.append(use(name)).append(definition);
                    } else {
                        out.append(definition);
                        Stream.of(table).filter(scope::hasOwnRows).forEach(filled::add);
                    }
                }
                notes.add("%s has %s, on %s."
                        .formatted(
                                name,
                                name.equals(keyspace)
                                        ? Words.count(copied.size(), "table")
                                        : "only " + Words.list(copied),
                                each.getValue().size() == 1
                                        ? "one shard"
                                        : "the shards "
                                                + Words.list(each.getValue().stream()
                                                        .map(Shard::name)
                                                        .toList())));
            }
        }
        if (withRows) {
            writeRows(scope, shards, filled, out);
        }
        out.append(last);
        writeViews(views, out);
    }

    /** A view must follow those that it reads. */
    private static void writeViews(Map<String, String> views, Writer out) throws IOException {
        while (!views.isEmpty()) {
            String next = views.keySet().stream()
                    .filter(view -> Lexeme.scan(requireNonNull(views.get(view)), Dialect.DEFAULT).stream()
                            .noneMatch(word ->
                                    word.isName() && !word.value().equals(view) && views.containsKey(word.value())))
                    .findFirst()
                    .orElse(views.keySet().iterator().next());
            out.append(views.remove(next));
        }
    }

    private void writeRows(CopyScope scope, Map<String, List<Shard>> shards, List<RoutedName> tables, Writer out)
            throws ClusterException, IOException {
        long rows = 0;
        List<String> primaries = new ArrayList<>();
        for (Map.Entry<String, List<Shard>> each : shards.entrySet()) {
            ThrottleGate gate = new ThrottleGate(client, each.getKey(), APP);
            for (Shard shard : each.getValue()) {
                String target = shard.keyspace() + ":" + shard.name();
                Optional<String> replica = replicaType(shard);
                if (replica.isEmpty()) {
                    primaries.add(shard.id());
                }
                try (SqlSession session = client.openSession(
                        target + replica.map(type -> "@" + type).orElse(""))) {
                    var _ = session.execute("SET workload = 'olap'", 0);
                    for (RoutedName table : tables) {
                        boolean shared =
                                scope.isReference(table) || each.getValue().size() == 1;
                        if (table.keyspace().equals(shard.keyspace())
                                && (!shared || shard.equals(each.getValue().getFirst()))) {
                            out.append(use(shared ? shard.keyspace() : target));
                            rows += export(
                                    new RowExport(session, new SchemaInspector(session).table(table.table()), out),
                                    table,
                                    shard,
                                    gate);
                        }
                    }
                }
            }
        }
        notes.add(
                "%s came from replicas%s. Each chunk was read at its own moment, so rows that changed meanwhile may not fit each other."
                        .formatted(
                                Words.count(rows, "row"),
                                primaries.isEmpty()
                                        ? ""
                                        : ", or the primary where there is none (" + Words.list(primaries) + ")"));
    }

    private long export(RowExport export, RoutedName table, Shard shard, ThrottleGate gate) throws ClusterException {
        do {
            if (pace.tryAcquire()) {
                progress.accept(
                        "Reading %s on %s: %s".formatted(table.table(), shard.id(), Words.count(export.rows(), "row")));
            }
            if (!gate.await(
                    shard.name(),
                    new JobControl(),
                    why -> Optional.of(why).filter(text -> !text.isEmpty()).ifPresent(progress))) {
                throw new ClusterException("It was cancelled.");
            }
        } while (export.nextChunk());
        return export.rows();
    }

    /** RDONLY tablets are there for such work. */
    private static Optional<String> replicaType(Shard shard) {
        return Stream.of(TabletType.RDONLY, TabletType.REPLICA)
                .filter(type ->
                        shard.tablets().stream().anyMatch(tablet -> tablet.type() == type && !tablet.isLearner()))
                .map(type -> type.name().toLowerCase(Locale.ROOT))
                .findFirst();
    }

    private static String use(String target) {
        return "USE " + SqlSession.quoteName(target) + ";\n";
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            Files.deleteIfExists(file);
        }
    }
}
