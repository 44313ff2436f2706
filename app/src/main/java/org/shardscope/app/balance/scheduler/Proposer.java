package org.shardscope.app.balance.scheduler;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.shardscope.app.catalog.ClusterCatalog;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.Schemas;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.vindex.KeyRange;

/** Samples a shard and proposes a split: of its load if it is hot and that can be seen, else of its rows. Calls block. */
public record Proposer(ClusterClient client) {
    private static final int MOST_TABLES = 16;
    private static final int FEWEST_STATEMENTS = 30;

    public SplitProposal propose(Shard shard, boolean hot) throws ClusterException, InterruptedException {
        Tablet primary = shard.primary().orElseThrow(() -> new ClusterException(shard.id() + " has no primary."));
        List<String> tables = new Schemas(client)
                .sizes(primary).stream()
                        .sorted(Comparator.comparingLong(TableDefinition::estimatedRows)
                                .reversed())
                        .map(TableDefinition::name)
                        .toList();
        ClusterCatalog cluster = ClusterCatalog.read(
                client, tables.stream().limit(MOST_TABLES * 4).collect(Collectors.toSet()));
        Keyspace keyspace = cluster.catalog().findKeyspace(shard.keyspace());
        if (keyspace == null || !keyspace.sharded()) {
            throw new ClusterException(cluster.leftOut()
                    .getOrDefault(
                            shard.keyspace(),
                            shard.keyspace() + " is unsharded. Its tables need vindexes before it can be split."));
        }
        KeyRange range = KeyRange.parse(shard.name());
        List<String> notes = new ArrayList<>();
        if (hot) {
            var traffic = new TrafficSampler(new QueryActivity(client.http()), cluster.catalog(), keyspace)
                    .sample(shard, primary);
            String seen = "Of %s seen running on the primary, %,d named a sharding key."
                    .formatted(Words.count(traffic.seen(), "statement"), traffic.keyed());
            if (traffic.keyed() >= FEWEST_STATEMENTS && traffic.keyed() * 2 >= traffic.seen()) {
                return SplitProposal.of(shard, "load", new Distribution(range, traffic.keys()), List.of(seen));
            }
            notes.add(seen + " That is too few to weigh by, so this split may not spread the load.");
        }
        List<Table> sampled = new ArrayList<>();
        List<String> skipped = new ArrayList<>();
        for (String name : tables) {
            Table table = keyspace.findTable(name);
            if (table != null && KeyWeight.isComputedFor(table) && sampled.size() < MOST_TABLES) {
                sampled.add(table);
            } else if (table == null
                    ? cluster.leftOut().containsKey(keyspace.name() + "." + name)
                    : table.kind() == Table.Kind.ORDINARY) {
                skipped.add(name);
            }
        }
        return SplitProposal.of(shard, "rows", new Distribution(range, rows(shard, sampled, skipped, notes)), notes);
    }

    private List<KeyWeight> rows(Shard shard, List<Table> tables, List<String> skipped, List<String> notes)
            throws ClusterException, InterruptedException {
        boolean replica = !shard.replicas().isEmpty();
        List<KeyWeight> keys = new ArrayList<>();
        try (SqlSession session =
                client.openSession(shard.keyspace() + ":" + shard.name() + (replica ? "@replica" : "@primary"))) {
            RowSampler sampler = new RowSampler(session, RowSampler.SCAN_LIMIT);
            for (Table table : tables) {
                sampler.sample(table).ifPresentOrElse(keys::addAll, () -> skipped.add(table.name()));
            }
        }
        notes.add("Sampled %s on %s."
                .formatted(
                        Words.count(keys.size(), "row"),
                        replica ? "a replica" : "the primary, as there is no replica"));
        if (!skipped.isEmpty()) {
            notes.add("Not sampled: " + Words.list(skipped) + ".");
        }
        return keys;
    }
}
