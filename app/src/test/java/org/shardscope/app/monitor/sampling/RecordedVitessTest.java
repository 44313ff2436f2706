package org.shardscope.app.monitor.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.TextFormat;
import io.vitess.proto.Topodata;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.monitor.board.ThrottleExplanation;
import org.shardscope.app.monitor.fake.FakeVitess;
import org.shardscope.app.monitor.fake.FakeVitess.Page;
import org.shardscope.app.monitor.fake.FakeVitess.Place;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.throttler.ThrottlerReader;
import org.shardscope.client.topology.Tablet;
import replicationdata.Replicationdata.FullStatus;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse;

/**
 * Replays what a primary and its replica answered on Vitess 21 and 23, with heartbeats on demand and a threshold of 2 s,
 * and on Vitess 24 with default flags.
 * Each line of a recording is one round of a scene, less the counters and health times that nothing reads.
 */
class RecordedVitessTest implements FakeVitess.Answers {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Subject SHARD = new Subject("suite", "-80", "");
    private static final Subject PRIMARY = SHARD.withTablet("zone1-0000000100");
    private static final Subject REPLICA = SHARD.withTablet("zone1-0000000101");

    private final Set<String> requests = ConcurrentHashMap.newKeySet();
    private final SampleBuilder builder = new SampleBuilder();
    private final List<Event> events = new ArrayList<>();
    private FakeVitess vitess;
    private ClusterConnection connection;
    private volatile JsonNode round;
    private volatile boolean checkSelfGone;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        vitess = new FakeVitess(
                List.of(
                        new Place(100, "suite", "-80", Topodata.TabletType.PRIMARY),
                        new Place(101, "suite", "-80", Topodata.TabletType.REPLICA)),
                this);
        connection = FakeVitess.connect(vitess.port(), folder);
        connection.client().tablets().setTimeout(Duration.ofMinutes(1));
    }

    @AfterEach
    void stop() {
        connection.client().close();
        vitess.close();
    }

    @Override
    public Optional<Page> page(int uid, String target) {
        requests.add(target);
        JsonNode page = checkSelfGone && target.contains("check-self")
                ? JSON.missingNode()
                : recorded(uid).path(target);
        return Optional.of(
                new Page(page.path("status").asInt(302), page.path("body").toString()));
    }

    @Override
    public GetThrottlerStatusResponse throttlerStatus(int uid) {
        try {
            return TextFormat.parse(
                    recorded(uid).path("GetThrottlerStatus").asText(), GetThrottlerStatusResponse.class);
        } catch (TextFormat.ParseException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Optional<FullStatus> fullStatus(int uid) {
        JsonNode status = recorded(uid).path("GetFullStatus");
        try {
            return status.isMissingNode()
                    ? Optional.empty()
                    : Optional.of(TextFormat.parse(status.asText(), FullStatus.class));
        } catch (TextFormat.ParseException e) {
            throw new UncheckedIOException(e);
        }
    }

    private JsonNode recorded(int uid) {
        return round.path("tablets").path("zone1-%010d".formatted(uid));
    }

    private Frame play(int version, String scene) throws Exception {
        ThrottlerReader throttlers = new ThrottlerReader(connection.client());
        Sample last = null;

        try (InputStream recording = getClass().getResourceAsStream("vitess-" + version + ".jsonl")) {
            for (JsonNode line : JSON.readerFor(JsonNode.class)
                    .<JsonNode>readValues(recording)
                    .readAll()) {
                if (line.path("scene").asText().equals(scene)) {
                    round = line;
                    Map<String, Poll> polls = new HashMap<>();
                    for (Tablet tablet : connection.topology().current().tablets()) {
                        Poll poll = new ServerReader(connection.client())
                                .complete(
                                        Poll.of(tablet, connection.client().tablets(), throttlers),
                                        tablet,
                                        Duration.ofSeconds(2));
                        assertThat(poll.problem()).isEmpty();
                        polls.put(tablet.alias(), poll);
                    }
                    long time = line.path("time").asLong();
                    last = builder.next(
                            new Interval(time - 2000, time),
                            Duration.ofSeconds(2),
                            new SampleBuilder.Polled(connection.topology().current(), polls, Optional.empty()));
                    events.addAll(last.events());
                }
            }
        }
        return last.frame();
    }

    @ParameterizedTest
    @ValueSource(ints = {21, 23})
    void aDisabledThrottlerIsOff(int version) throws Exception {
        Frame frame = play(version, "off");
        for (Subject subject : List.of(REPLICA, SHARD, Subject.CLUSTER)) {
            assertThat(frame.figure(subject, Measure.LAG)).isEqualTo(Figure.of(Gap.OFF));
        }
        assertThat(ThrottleExplanation.of(frame, SHARD).verdict()).startsWith("The throttler is off");
    }

    @ParameterizedTest
    @ValueSource(ints = {21, 23})
    void theAgeOfAnIdleHeartbeatIsNotLag(int version) throws Exception {
        Frame frame = play(version, "idle");
        assertThat(recorded(101)
                        .at("/~1debug~1vars/body/ThrottlerAggregatedSelfLag")
                        .asDouble())
                .isGreaterThan(2);
        for (Subject subject : List.of(REPLICA, SHARD, Subject.CLUSTER)) {
            assertThat(frame.figure(subject, Measure.LAG)).isEqualTo(Figure.of(Gap.STALE));
        }
        assertThat(frame.throttled(SHARD)).isFalse();
        assertThat(frame.figure(SHARD, Measure.QPS).known()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {21, 23})
    void aReplicaThatIsHeldBackIsNamedWithTheAppThatItThrottles(int version) throws Exception {
        Frame frame = play(version, "lagging");
        assertThat(frame.figure(PRIMARY, Measure.LAG).high()).isLessThan(1.25);
        assertThat(frame.figure(REPLICA, Measure.LAG).high()).isBetween(7.0, 15.0);
        assertThat(frame.figure(SHARD, Measure.LAG).high()).isBetween(7.0, 15.0);
        assertThat(frame.threshold(REPLICA, Measure.LAG)).isEqualTo(2);
        assertThat(frame.throttled(Subject.CLUSTER)).isTrue();
        assertThat(ThrottleExplanation.of(frame, Subject.CLUSTER).findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.headline()).isEqualTo("nightly-purge was refused on suite/-80");
                    assertThat(finding.detail())
                            .matches("lag is [\\d.]+ s on zone1-0000000101, over the threshold of 2 s.");
                });
    }

    @ParameterizedTest
    @ValueSource(ints = {21, 23})
    void everyMetricHasItsThreshold(int version) throws Exception {
        Frame frame = play(version, "lagging");
        List<String> metrics = version == 21
                ? List.of("lag", "loadavg", "threads_running")
                : List.of(
                        "lag",
                        "loadavg",
                        "threads_running",
                        "history_list_length",
                        "mysqld-loadavg",
                        "mysqld-datadir-used-ratio");
        assertThat(frame.subjects().get(REPLICA).figures().keySet().stream()
                        .filter(Measure::isMetric)
                        .map(Measure::metricName))
                .containsExactlyInAnyOrderElementsOf(metrics);
        for (String metric : metrics) {
            assertThat(frame.figure(REPLICA, Measure.metric(metric)).known())
                    .as(metric)
                    .isTrue();
            assertThat(frame.threshold(REPLICA, Measure.metric(metric)))
                    .as(metric)
                    .isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {21, 23})
    void aRuleIsMarkedAndNamedAsTheCause(int version) throws Exception {
        play(version, "lagging");
        Frame frame = play(version, "rule");
        assertThat(ThrottleExplanation.of(frame, SHARD).findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.headline()).isEqualTo("nightly-purge was refused on suite/-80");
                    assertThat(finding.detail()).startsWith("A rule refuses nightly-purge until");
                });
        assertThat(events).singleElement().extracting(Event::kind).isEqualTo(Event.Kind.CONFIGURATION);
    }

    @ParameterizedTest
    @ValueSource(ints = {21, 23})
    void aRuleForAllAppsHidesNoValue(int version) throws Exception {
        Frame frame = play(version, "rule for all");
        assertThat(frame.figure(REPLICA, Measure.metric("threads_running")).high())
                .isPositive();
        assertThat(frame.figure(SHARD, Measure.LAG).high()).isPositive();
        assertThat(ThrottleExplanation.of(frame, SHARD).findings().getFirst().detail())
                .contains("refuses all apps");
    }

    @Test
    void upToVitess21NoCheckIsMadeAndLaterOnlyAPassiveOne() throws Exception {
        play(21, "lagging");
        assertThat(requests).containsExactlyInAnyOrder("/debug/vars", "/throttler/status");
        play(23, "lagging");
        assertThat(requests)
                .containsExactlyInAnyOrder(
                        "/debug/vars", "/throttler/status", "/throttler/check-self?app=vitess&s=true");
    }

    @Test
    void withTheThrottlerOffLagIsTheServersOwn() throws Exception {
        assertThat(play(24, "default").figure(Subject.CLUSTER, Measure.LAG)).isEqualTo(Figure.of(0));
        Frame frame = play(24, "behind");
        for (Subject subject : List.of(REPLICA, SHARD, Subject.CLUSTER)) {
            assertThat(frame.figure(subject, Measure.LAG)).isEqualTo(Figure.of(7));
        }
        assertThat(frame.has(PRIMARY, Measure.LAG)).isFalse();
        assertThat(frame.has(Subject.CLUSTER, Measure.LAG_BY_SERVER)).isTrue();
        assertThat(frame.has(Subject.CLUSTER, Measure.LAG_BY_HEARTBEAT)).isFalse();
    }

    @Test
    void aStoppedReplicasZeroIsNoLag() throws Exception {
        Frame frame = play(24, "stopped");
        assertThat(frame.figure(Subject.CLUSTER, Measure.LAG)).isEqualTo(Figure.of(Gap.STOPPED));
        assertThat(frame.stalls(SHARD)).containsOnlyKeys(REPLICA);
        assertThat(frame.throttled(SHARD)).isFalse();
    }

    @Test
    void brokenReplicationIsExplainedWithTheServersError() throws Exception {
        assertThat(ThrottleExplanation.of(play(24, "broken"), Subject.CLUSTER).findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.headline()).isEqualTo("Replication is broken on zone1-0000000101 of suite/-80");
                    assertThat(finding.detail())
                            .startsWith("Coordinator stopped because")
                            .endsWith("holds no app back.");
                });
    }

    @Test
    void withoutTheDeprecatedCheckAReplicaIsReadThroughVtctld() throws Exception {
        checkSelfGone = true;
        assertThat(play(23, "rule for all")
                        .figure(REPLICA, Measure.metric("threads_running"))
                        .high())
                .isPositive();
    }
}
