package org.shardscope.app.incidents.view;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.shardscope.app.incidents.history.IncidentHistory;
import org.shardscope.app.incidents.session.Blocking;
import org.shardscope.app.incidents.session.SeenDeadlock;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;

/** What went wrong in a span, the newest first, and what could not be seen in it. */
record SpanFindings(
        List<Blocking> blockings,
        List<SeenDeadlock> deadlocks,
        List<Event> events,
        List<IncidentHistory.Limited> limitations,
        List<Subject> servers,
        Optional<Blocking> worst) {
    /** Blocks. */
    static SpanFindings read(IncidentSource source, Interval span, Subject scope) throws IOException {
        IncidentHistory history = source.incidents();
        List<Blocking> blockings = history.blockings(span, scope).reversed();
        return new SpanFindings(
                blockings,
                history.deadlocks(span, scope).reversed(),
                events(source, span, scope).reversed(),
                history.limitations(span),
                history.servers(),
                blockings.stream()
                        .max(Comparator.comparingLong(
                                blocking -> blocking.waiters() * blocking.time().length())));
    }

    static List<Event> events(IncidentSource source, Interval span, Subject scope) {
        return source.monitor().events(span).stream()
                .filter(event -> event.concerns(scope))
                .toList();
    }
}
