package org.shardscope.app.monitor.board;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;

class BoardTest {
    private static final Subject KEYSPACE = Subject.ofKeyspace("shop");
    private static final Remarks REMARKS = new Remarks("", "", "", "", "", "", "", Optional.empty());
    private static final long DAY = 86_400_000;

    @TempDir
    private Path folder;

    private static Subject shard(int number) {
        return new Subject("shop", "%02d".formatted(number), "");
    }

    private Board board(View view, Frame... frames) throws InterruptedException {
        try (History history = new History(folder)) {
            Arrays.stream(frames).forEach(frame -> history.add(frame, List.of()));
            return BoardBuilder.build(
                    history, new Request(KEYSPACE, view, Measure.QPS, new Interval(0, 10_000), List.of()), REMARKS);
        }
    }

    private static Frame twentyShards() {
        Map<Subject, Readings> subjects = new HashMap<>();
        for (int i = 0; i < 20; i++) {
            subjects.put(
                    shard(i),
                    new Readings(
                            Map.of(Measure.QPS, Figure.of(i == 3 ? 900 : 100 + i), Measure.LAG, Figure.of(20 - i))));
        }
        return new Frame(new Interval(0, 1000), subjects);
    }

    @Test
    void ofManyShardsEachChartDrawsItsOwnHighest() throws Exception {
        List<Chart> charts = board(View.LOAD, twentyShards()).charts();
        assertThat(charts.getFirst().lines())
                .extracting(Chart.Line::name)
                .containsExactly("03", "13", "14", "15", "16", "17", "18", "19");
        assertThat(charts.getLast().lines())
                .extracting(Chart.Line::name)
                .startsWith("00")
                .endsWith("07");
        assertThat(charts.getLast().note()).isEqualTo("The 8 highest of 20");
    }

    @Test
    void theHeatMapNamesTheShardThatStandsOut() throws Exception {
        assertThat(board(View.HEAT_MAP, twentyShards()).heat().orElseThrow().hottest())
                .hasValue(new Heat.Hottest(shard(3), 900, 110));
    }

    @Test
    void aLearnerIsDrawnBesideLagAndMarked() throws Exception {
        Readings readings = new Readings(Map.of(Measure.LAG, Figure.of(0.1), Measure.LEARNER_DELAY, Figure.of(7)));
        assertThat(board(View.LOAD, new Frame(new Interval(0, 1000), Map.of(shard(0), readings)))
                        .charts()
                        .getLast()
                        .lines())
                .extracting(Chart.Line::name, Chart.Line::ofLearner)
                .containsExactly(tuple("shop/00", false), tuple("shop/00 learner", true));
    }

    @Test
    void csvHasNoNumberWhereThereWasNone() throws Exception {
        Readings measured =
                new Readings(Map.of(Measure.LAG, Figure.of(0.222824), Measure.LAG.threshold(), Figure.of(1)));
        Readings off = new Readings(Map.of(Measure.LAG, Figure.of(Gap.OFF)));
        StringWriter csv = new StringWriter();
        BoardCsv.write(
                board(
                        View.LOAD,
                        new Frame(new Interval(0, 1000), Map.of(KEYSPACE, measured)),
                        new Frame(new Interval(5000, 6000), Map.of(KEYSPACE, off))),
                csv);
        assertThat(csv.toString()
                        .replace("\"", "")
                        .replace("1970-01-01T00:00:", "")
                        .lines()
                        .skip(1))
                .containsExactly(
                        "00Z,01Z,shop,lag,0.222824,0.222824,0.222824,",
                        "01Z,05Z,shop,lag,,,,no data",
                        "05Z,06Z,shop,lag,,,,off",
                        "00Z,01Z,shop,threshold.lag,1,1,1,");
    }

    @Test
    void zoomKeepsItsAnchorAndPanningStopsAtBothEnds() {
        long now = 30 * DAY;
        Viewport past = Viewport.live(60_000).moved(-100_000, now);
        assertThat(past.zoomed(0.5, 0.25, now).range(now)).isEqualTo(new Interval(now - 152_500, now - 122_500));
        assertThat(past.moved(200_000, now).isLive()).isTrue();
        assertThat(past.moved(-20 * DAY, now).range(now).start()).isEqualTo(now - 7 * DAY);
        assertThat(past.zoomed(1e9, 1, now).span()).isEqualTo(7 * DAY);
    }
}
