package org.shardscope.app.operations.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.admin.workflow.Flow;
import org.shardscope.client.admin.workflow.Traffic;
import org.shardscope.client.admin.workflow.Workflow;

class WorkflowRowTest {
    private static final long SECOND = 1_000_000_000L;

    private static WorkflowRow copying(long rows, long total, OptionalDouble speed) {
        Flow.Feed feed = new Flow.Feed("-80", "-40", Flow.State.COPYING, true, rows, false, "");
        Workflow.Side side = new Workflow.Side("shop", List.of("-80"));
        Flow flow = new Flow("shop", "split", List.of(feed), Optional.empty(), Optional.empty(), true);
        return new WorkflowRow(
                new Workflow(
                        Workflow.Kind.RESHARD,
                        Workflow.Extent.ALL_ROWS,
                        side,
                        side,
                        List.of(),
                        flow,
                        Optional.empty(),
                        Traffic.UNKNOWN),
                OptionalLong.of(total),
                speed);
    }

    @Test
    void timeLeftFollowsFromTheMeasuredSpeed() {
        CopyMeter meter = new CopyMeter();
        assertThat(meter.record(0, 0)).isEmpty();
        assertThat(copying(3_000, 14_000, meter.record(2 * SECOND, 3_000)).timeLeft())
                .isEqualTo("Unknown");
        assertThat(meter.record(32 * SECOND, 6_000)).hasValue(100);
        WorkflowRow row = copying(6_000, 14_000, meter.record(60 * SECOND, 6_000));
        assertThat(List.of(row.progress().text(), row.rowsPerSecond(), row.timeLeft()))
                .containsExactly("about 42%", "100", "1 min 20 s");
        assertThat(meter.record(62 * SECOND, 5)).isEmpty();
    }

    @Test
    void aCopyThatOutrunsItsEstimateHasNoPercentage() {
        WorkflowRow row = copying(2_000, 1_000, OptionalDouble.of(100));
        assertThat(row.progress()).isEqualTo(new Rows.Progress(OptionalDouble.empty(), "2,000 rows so far"));
        assertThat(row.timeLeft()).isEqualTo("Unknown");
    }
}
