package org.shardscope.app.monitor.backfill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.client.sql.SqlSession;

@ExtendWith(SampleCluster.class)
class BackfillTest {
    private static final BackfillLimits SHORT = new BackfillLimits(Duration.ofSeconds(1), 5000, Long.MAX_VALUE);

    private static Backfill backfill(ClusterConnection cluster, BackfillLimits limits) {
        return new Backfill(cluster, "shop", limits);
    }

    @Test
    void stopsAtItsBacklogLimitAndLeavesItsTableEmpty(ClusterConnection cluster) throws Exception {
        Backfill backfill = backfill(cluster, new BackfillLimits(Duration.ofMinutes(1), 5000, 1000));
        backfill.setIgnoreThrottler(true);
        Backfill.Outcome outcome = backfill.run(_ -> {});
        assertThat(outcome.ending()).isEqualTo(Backfill.Ending.BACKLOG_FULL);
        assertThat(outcome.rows()).isPositive();
        try (SqlSession session = cluster.client().openSession("shop")) {
            assertThat(session.query("SELECT COUNT(*) FROM backfill").column(0)).containsExactly("0");
        }
    }

    @Test
    void writesNothingOnAReadOnlyConnection(ClusterConnection cluster, @TempDir Path folder) throws Exception {
        ClusterConnection production = Connections.production(cluster, folder);
        try (var _ = production.client();
                SqlSession session = cluster.client().openSession("shop")) {
            session.execute("INSERT INTO backfill (id, token) VALUES (-2, 8)", 0);
            assertThat(backfill(production, SHORT).run(_ -> {}))
                    .isEqualTo(new Backfill.Outcome(Backfill.Ending.READ_ONLY, 0));
            assertThat(session.query("SELECT token FROM backfill WHERE id = -2").column(0))
                    .containsExactly("8");
            session.execute("DELETE FROM backfill WHERE id = -2", 0);
        }
    }

    @Test
    void stopsByItself(ClusterConnection cluster) throws Exception {
        assertThat(backfill(cluster, SHORT).run(_ -> {}).ending()).isEqualTo(Backfill.Ending.TIME_UP);
    }

    @Test
    void leavesAloneATableOfTheSameNameThatIsNotItsOwn(ClusterConnection cluster) throws Exception {
        try (SqlSession session = cluster.client().openSession("shop")) {
            session.execute("ALTER TABLE backfill COMMENT 'mine'", 0);
            try {
                session.execute("INSERT INTO backfill (id, token) VALUES (-1, 7)", 0);
                assertThatThrownBy(() -> backfill(cluster, SHORT).run(_ -> {}))
                        .hasMessageContaining("marked as the backfill's own");
                assertThat(session.query("SELECT token FROM backfill WHERE id = -1")
                                .column(0))
                        .containsExactly("7");
            } finally {
                session.execute("ALTER TABLE backfill COMMENT 'Scratch rows of the Shardscope backfill'", 0);
                session.execute("DELETE FROM backfill WHERE id = -1", 0);
            }
        }
    }

    @Test
    void rowsCountAsAppliedOnlyOnceLagShowsIt() {
        Backlog backlog = new Backlog();
        assertThat(backlog.update(1, 100, OptionalDouble.of(0.5))).isEqualTo(100);
        assertThat(backlog.update(2, 200, OptionalDouble.of(1))).isEqualTo(100);
        assertThat(backlog.update(9, 300, OptionalDouble.empty())).isEqualTo(200);
        assertThat(backlog.update(10, 300, OptionalDouble.of(0.1))).isZero();
    }
}
