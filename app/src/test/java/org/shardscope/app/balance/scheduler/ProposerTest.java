package org.shardscope.app.balance.scheduler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.catalog.ClusterCatalog;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.testfx.util.WaitForAsyncUtils;
import vschema.Vschema;

@ExtendWith(SampleCluster.class)
class ProposerTest {
    private static final String TABLE = "shardscope_balance_test";
    private static final Duration LIMIT = Duration.ofMinutes(1);

    @Test
    void aHotKeyIsFoundInWhatThePrimaryRuns(ClusterConnection cluster) throws Exception {
        Shard shard = cluster.client()
                .topology()
                .keyspace("shop")
                .orElseThrow()
                .servingShards()
                .getFirst();
        QueryActivity activity = new QueryActivity(cluster.client().http());
        try (ExecutorService thread = Executors.newSingleThreadExecutor();
                SqlSession session = cluster.client().openSession("shop")) {
            var _ = thread.submit(() -> session.query("SELECT SLEEP(600) AS hot FROM customer WHERE id = 1"));
            WaitForAsyncUtils.waitFor(
                    60,
                    TimeUnit.SECONDS,
                    () -> activity.runningOn(shard.id(), shard.primary().orElseThrow()).stream()
                            .anyMatch(query -> query.sql().contains("hot")));
            try {
                SplitProposal proposal = new Proposer(cluster.client()).propose(shard, true);
                assertThat(proposal.title()).isEqualTo("No split can help -80");
                assertThat(proposal.finding()).startsWith("One key, customer.id = 1, has 100% of the load");
            } finally {
                session.cancel();
            }
        }
    }

    @Test
    void aStatementsWeightIsSharedAmongItsKeys(ClusterConnection cluster) throws Exception {
        var catalog = ClusterCatalog.read(cluster.client()).catalog();
        TrafficSampler sampler =
                new TrafficSampler(new QueryActivity(cluster.client().http()), catalog, catalog.keyspace("shop"));
        assertThat(sampler.keysOf("delete from orders where customer_id = 3 or customer_id in (4)"))
                .extracting(KeyWeight::label)
                .containsExactly("orders.customer_id = 3", "orders.customer_id = 4");
        assertThat(sampler.keysOf("insert into orders(id, `customer_id`) values (9, 1), (9, 2)"))
                .extracting(key -> key.label() + " " + key.weight())
                .containsExactly("orders.customer_id = 1 0.5", "orders.customer_id = 2 0.5");
        assertThat(sampler.keysOf(
                        "update orders o set status = 'paid' where 3 = o.customer_id /* INT64 */ limit 10001"))
                .extracting(KeyWeight::label)
                .containsExactly("orders.customer_id = 3");
        assertThat(sampler.keysOf("select * from orders where id = 3 or customer_id = 3"))
                .isEmpty();
    }

    @Test
    void measuresAndProposesOnRealVitess(@TempDir Path folder) throws Exception {
        String name = Connections.scratchKeyspace();
        ClusterConnection vitess = Connections.realVitess(folder);
        vitess.setReadOnly(false);
        try (var client = vitess.client();
                SqlSession session = client.openSession(name)) {
            Keyspace keyspace = vitess.topology().current().keyspace(name).orElseThrow();
            Shard shard = keyspace.servingShards().getFirst();
            VSchemas vschemas = new VSchemas(client);
            Vschema.Keyspace before = vschemas.get(name);
            Vschema.Keyspace.Builder listing = before.toBuilder();
            listing.putVindexes(
                    TABLE, Vschema.Vindex.newBuilder().setType("xxhash").build());
            listing.putTables(
                    TABLE,
                    Vschema.Table.newBuilder()
                            .addColumnVindexes(Vschema.ColumnVindex.newBuilder()
                                    .setName(TABLE)
                                    .setColumn("id"))
                            .build());
            vschemas.replace(name, before, listing.build());
            try {
                session.execute("CREATE TABLE " + TABLE + " (id BIGINT PRIMARY KEY)", 0);
                String rows =
                        IntStream.range(0, 500).mapToObj(id -> "(" + id + ")").collect(joining(", "));
                await().atMost(LIMIT)
                        .ignoreExceptions()
                        .untilAsserted(() -> session.execute("INSERT INTO " + TABLE + " (id) VALUES " + rows, 0));
                vitess.setReadOnly(true);
                Watcher watcher = new Watcher(vitess);
                await().atMost(LIMIT)
                        .until(() -> Condition.of(watcher.measure(keyspace)).stream()
                                .noneMatch(condition -> condition.kind() == Condition.Kind.UNKNOWN));
                await().atMost(LIMIT)
                        .until(() -> !new Proposer(client)
                                .propose(shard, false)
                                .distribution()
                                .isEmpty());
            } finally {
                vitess.setReadOnly(false);
                session.execute("DROP TABLE IF EXISTS " + TABLE, 0);
                vschemas.replace(name, listing.build(), before);
            }
        }
    }
}
