package org.shardscope.app.monitor.chart;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.image.PixelFormat;
import javafx.scene.image.WritableImage;
import javafx.scene.paint.Color;
import javafx.scene.text.TextAlignment;
import org.shardscope.app.monitor.board.Heat;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;

/** A row for each shard over time. Where rows or frames share a pixel the highest shows, so a hot one is never lost. */
final class HeatMap extends TimeCanvas {
    private static final double LABEL_ROOM = 132;
    private static final double LABEL_HEIGHT = 13;
    private static final int THINNEST_ROW = 2;
    private static final int SHADES = 64;

    /** Ranks of a pixel below every value, which is a shade from 0 up. */
    private static final int NOT_WATCHED = -2;

    private static final int GAP = -1;

    private Heat heat;

    HeatMap(Heat heat, ChartPalette palette) {
        super(LABEL_ROOM, true, palette);
        this.heat = heat;
    }

    Heat heat() {
        return heat;
    }

    void show(Heat shown, Timeline timeline) {
        heat = shown;
        setTimeline(timeline);
    }

    private int bands() {
        return Math.clamp(
                (int) ((bottom() - TOP) / THINNEST_ROW), 1, heat.rows().size());
    }

    private double bandHeight() {
        return (bottom() - TOP) / bands();
    }

    private IntStream rowsOf(int band) {
        return IntStream.range(
                band * heat.rows().size() / bands(), (band + 1) * heat.rows().size() / bands());
    }

    /** The subject whose colour shows at a point. */
    Subject subjectAt(double x, double y) {
        Optional<Frame> frame = timeline().at(time(x));
        return rowsOf(Math.clamp((int) ((y - TOP) / bandHeight()), 0, bands() - 1))
                .mapToObj(heat.rows()::get)
                .max(Comparator.comparingDouble(row -> frame.map(at -> at.figure(row, heat.measure()))
                        .filter(Figure::known)
                        .map(figure -> figure.valueAs(heat.measure()))
                        .orElse(-1.0)))
                .orElseThrow();
    }

    @Override
    void paint() {
        int width = (int) (right() - left());
        int[] colors = colors();
        int[] pixels = new int[width * bands()];
        for (int band = 0; band < bands(); band++) {
            int[] ranks = ranks(band, width);
            for (int x = 0; x < width; x++) {
                pixels[band * width + x] = colors[ranks[x] - NOT_WATCHED];
            }
        }
        WritableImage image = new WritableImage(width, bands());
        image.getPixelWriter().setPixels(0, 0, width, bands(), PixelFormat.getIntArgbInstance(), pixels, 0, width);
        pen().setImageSmoothing(false);
        pen().drawImage(image, left(), TOP, width, bottom() - TOP);
        paintRowLabels();
        for (Interval span : timeline().spans(Frame::filled)) {
            pen().setFill(color("-color-bg-default"));
            fill(span, 0, TOP + 4);
            pen().setFill(color("-color-gap"));
            fill(span, 0, TOP + 4);
            label("from Prometheus", span, TOP / 2 + 2);
        }
        timeline().unwatched().forEach(hole -> label("not recorded", hole, (TOP + bottom()) / 2));
    }

    private int[] ranks(int band, int width) {
        int[] ranks = new int[width];
        Arrays.fill(ranks, NOT_WATCHED);
        List<float[]> rows = rowsOf(band).mapToObj(heat.cells()::get).toList();
        for (int i = 0; i < timeline().frames().size(); i++) {
            int rank = GAP;
            for (float[] row : rows) {
                if (!Float.isNaN(row[i])) {
                    rank = Math.max(
                            rank,
                            heat.highest() <= 0
                                    ? 0
                                    : Math.clamp(Math.round(row[i] / heat.highest() * SHADES), 0, SHADES));
                }
            }
            Interval time = timeline().frames().get(i).time();
            long from = Math.round(x(time.start()) - left());
            long to = Math.max(from + 1, Math.round(x(time.end()) - left()));
            for (int x = Math.clamp(from, 0, width); x < Math.min(to, width); x++) {
                ranks[x] = Math.max(ranks[x], rank);
            }
        }
        return ranks;
    }

    private int[] colors() {
        Stream<Color> shades = IntStream.rangeClosed(0, SHADES)
                .mapToObj(shade -> shade < SHADES / 2
                        ? color("-color-heat-low").interpolate(color("-color-heat-middle"), 2.0 * shade / SHADES)
                        : color("-color-heat-middle").interpolate(color("-color-heat-high"), 2.0 * shade / SHADES - 1));
        return Stream.concat(Stream.of(Color.TRANSPARENT, color("-color-heat-gap")), shades)
                .mapToInt(
                        color -> DoubleStream.of(color.getOpacity(), color.getRed(), color.getGreen(), color.getBlue())
                                .mapToInt(part -> (int) Math.round(part * 255))
                                .reduce(0, (argb, part) -> argb << 8 | part))
                .toArray();
    }

    /** As many as fit, and always the hottest. */
    private void paintRowLabels() {
        int count = heat.rows().size();
        double rowHeight = (bottom() - TOP) / count;
        int hottest =
                heat.hottest().map(top -> heat.rows().indexOf(top.subject())).orElse(-count);
        int every = rowHeight >= LABEL_HEIGHT ? 1 : (int) Math.ceil(2 * LABEL_HEIGHT / rowHeight);
        for (int row = 0; row < count; row++) {
            if (row == hottest || (row % every == 0 && Math.abs(row - hottest) * rowHeight >= LABEL_HEIGHT)) {
                pen().setFill(color(row == hottest ? "-color-danger-fg" : "-color-fg-muted"));
                pen().setTextAlign(TextAlignment.RIGHT);
                pen().fillText(heat.rows().get(row).name(), left() - 8, TOP + (row + 0.5) * rowHeight, left() - 14);
            }
            if (every == 1 && row > 0) {
                pen().setFill(color("-color-panel"));
                pen().fillRect(left(), Math.rint(TOP + row * rowHeight) - 1, right() - left(), 2);
            }
        }
    }
}
