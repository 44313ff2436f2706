package org.shardscope.app.monitor.series;

import java.util.List;
import java.util.Map;

/** One subject's part of a frame. Only a shard has reasons. */
public record Readings(Map<Measure, Figure> figures, List<Reason> reasons) {
    public static final Readings NONE = new Readings(Map.of());

    public Readings {
        figures = Map.copyOf(figures);
        reasons = List.copyOf(reasons);
    }

    public Readings(Map<Measure, Figure> figures) {
        this(figures, List.of());
    }

    public Figure figure(Measure measure) {
        return figures.getOrDefault(measure, Figure.MISSING);
    }
}
