package org.shardscope.app.incidents.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.app.incidents.history.SimulatedActivity.server;
import static org.shardscope.app.incidents.history.SimulatedActivity.session;
import static org.shardscope.app.incidents.history.SimulatedActivity.tick;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.shardscope.app.incidents.history.SimulatedActivity;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.admin.activity.ServerSession;
import org.shardscope.client.admin.activity.WaitKind;

class IncidentAlertsTest {
    private static final Subject SERVER = server(0);

    private final IncidentAlerts alerts = new IncidentAlerts();
    private long now = SimulatedActivity.START;

    private List<String> seconds(int count, List<SeenSession> sessions) {
        return IntStream.range(0, count)
                .mapToObj(_ -> alerts.next(tick(now += 1000, 1000, sessions, Set.of(SERVER), List.of())))
                .flatMap(noticed -> noticed.news().raised().stream())
                .map(Event::text)
                .toList();
    }

    private static List<SeenSession> blockedBy(long blocker) {
        return List.of(
                session(SERVER, blocker, WaitKind.IDLE, 0, 1),
                session(SERVER, 100, WaitKind.ROW_LOCK, 1, 1, new ServerSession.LockWait(blocker, "a row", true)),
                session(
                        SERVER,
                        101,
                        WaitKind.METADATA_LOCK,
                        2,
                        1,
                        new ServerSession.LockWait(100, "a table", true),
                        new ServerSession.LockWait(blocker, "a table", true)));
    }

    private static List<SeenSession> running(int count) {
        return IntStream.range(0, count)
                .mapToObj(id -> session(SERVER, id + 1, WaitKind.RUNNING, 0, 0))
                .toList();
    }

    @Test
    void aBlockerIsToldOnceAtItsSecondSightingAndAHotRowNever() {
        assertThat(LongStream.range(1, 20).boxed().flatMap(blocker -> seconds(1, blockedBy(blocker)).stream()))
                .isEmpty();
        assertThat(seconds(2, blockedBy(50)))
                .singleElement()
                .asString()
                .startsWith(
                        "Blocker: connection 50 on zone1-0 of shop/s0 blocks 2 sessions. It is idle, after: select");
        assertThat(seconds(10, blockedBy(50))).isEmpty();
    }

    @Test
    void aLongTransactionIsToldOnce() {
        assertThat(seconds(1, List.of(session(SERVER, 5, WaitKind.IDLE, 0, 19))))
                .isEmpty();
        assertThat(seconds(5, List.of(session(SERVER, 5, WaitKind.IDLE, 0, 20))))
                .singleElement()
                .asString()
                .startsWith("Long transaction: connection 5");
    }

    @Test
    void loadMustStayFarOverItsUsualLevel() {
        assertThat(seconds(120, running(10))).isEmpty();
        assertThat(seconds(3, running(200))).isEmpty();
        assertThat(seconds(20, running(25))).isEmpty();
        assertThat(seconds(30, running(60)))
                .containsExactly("Load on shop/s0 is far over its usual level: 60 active sessions, against 10.0.");
    }

    @Test
    void loadThatComesInBurstsIsToldOnce() {
        assertThat(seconds(600, running(1))).isEmpty();
        assertThat(seconds(10, running(20))).hasSize(1);
        for (int burst = 0; burst < 5; burst++) {
            assertThat(seconds(10, running(0))).isEmpty();
            assertThat(seconds(10, running(20))).isEmpty();
        }
        assertThat(seconds(70, running(1))).isEmpty();
        assertThat(seconds(10, running(20))).hasSize(1);
    }
}
