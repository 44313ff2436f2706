package org.shardscope.engine.control;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.control.topology.ClusterFolder;
import org.shardscope.engine.control.topology.Manifest;
import org.shardscope.engine.control.topology.Manifest.KeyspaceEntry;
import org.shardscope.engine.control.topology.Manifest.ShardEntry;
import org.shardscope.engine.control.topology.Seed;
import org.shardscope.engine.control.topology.SeedSource;
import org.shardscope.engine.control.topology.TablePlaces;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.tablet.TabletSpec;
import org.shardscope.engine.tablet.replicaset.ShardState;
import org.shardscope.engine.tablet.server.ServerBinary;

/** Holds the options against the cluster that a folder already has, so that none is silently ignored. */
final class ReopeningCheck {
    private final ClusterOptions options;
    private final ClusterFolder folder;
    private final Manifest manifest;

    ReopeningCheck(ClusterOptions options, ClusterFolder folder) {
        this.options = options;
        this.folder = folder;
        manifest = folder.manifest().orElseThrow();
    }

    /** Returns the server to run the folder's data with. */
    ServerBinary check() {
        requireAgreement();
        for (ShardState shard : folder.shards()) {
            TabletSpec primary = shard.primary();
            // A new, empty primary would pass for the shard, and its replicas would be rebuilt from it.
            if (!primary.hasData()) {
                throw new EngineException("The data of shard %s is missing from %s. Restore it, or use another --dir."
                        .formatted(primary.shard(), primary.folder()));
            }
        }
        return binary();
    }

    private ServerBinary binary() {
        Manifest.Server made = manifest.server();
        Path given = options.mysqld();
        Path path = given == null ? Path.of(made.path()) : given;
        ServerBinary binary = given != null || Files.exists(path) ? ServerBinary.at(path) : ServerBinary.find();
        if (binary.kind() != made.kind() || !binary.series().equals(made.series())) {
            String product = made.kind() == ServerKind.MARIADB ? "MariaDB" : "MySQL";
            throw new EngineException(
                    "The cluster in %s was made with %s %s, but %s is %s. Name a server of that series with --mysqld, or use another --dir."
                            .formatted(options.folder(), product, made.series(), binary.path(), binary));
        }
        return binary;
    }

    private void requireAgreement() {
        SeedSource files = options.keyspace();
        if (files != null) {
            requireSame(files.expected());
        }
        List<KeyspaceEntry> keyspaces = manifest.keyspaces();
        Integer shards = options.shards();
        int mostShards = keyspaces.stream()
                .mapToInt(keyspace -> keyspace.servingShards().size())
                .max()
                .orElse(0);
        if (shards != null && shards != mostShards) {
            throw contradiction("was made with --shards " + mostShards + ", not " + shards, "--shards");
        }
        Integer replicas = options.replicas();
        ShardEntry shard = keyspaces.stream()
                .flatMap(keyspace -> keyspace.shards().stream())
                .findFirst()
                .orElseThrow();
        if (replicas != null && replicas != shard.replicas().size()) {
            throw contradiction(
                    "was made with --replicas " + shard.replicas().size() + ", not " + replicas, "--replicas");
        }
    }

    private void requireSame(Seed seed) {
        Catalog catalog = manifest.catalog();
        Map<String, VSchema> stored = new TreeMap<>();
        catalog.keyspaces().forEach(keyspace -> stored.put(keyspace.name(), keyspace.vschema()));
        String flags = seed.complete() ? "--dump and its options" : "--keyspace, --vschema and --schema";
        if (!stored.containsKey(seed.keyspace())) {
            throw contradiction(
                    "has no keyspace '" + seed.keyspace() + "', only " + String.join(", ", stored.keySet()), flags);
        }
        // The dump's other databases have become keyspaces too.
        Map<String, VSchema> given = seed.vschemas().keyspaces();
        stored.keySet()
                .removeIf(name -> !given.containsKey(name)
                        && seed.dump() instanceof Dump dump
                        && dump.databases().contains(name));
        stored.replaceAll((name, vschema) -> TablePlaces.withoutNewPins(vschema, given.getOrDefault(name, vschema)));
        if (!given.isEmpty()
                && (!stored.equals(given)
                        || !catalog.routingRules().equals(seed.vschemas().routingRules()))) {
            throw contradiction("has another VSchema", flags);
        }
        if (seed.dump() != null && !seed.scriptDigest().equals(manifest.scriptDigest())) {
            throw seed.complete()
                    ? contradiction("was made from another dump", flags)
                    : contradiction("was made from another schema file", "--schema");
        }
    }

    private EngineException contradiction(String fact, String flags) {
        return new EngineException("The cluster in %s %s. Leave out %s to reopen it, or use another --dir."
                .formatted(options.folder(), fact, flags));
    }
}
