package org.shardscope.app.incidents.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.shardscope.app.incidents.report.Html.join;
import static org.shardscope.app.incidents.report.Html.tag;
import static org.shardscope.app.incidents.report.Html.text;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.app.incidents.history.LoadChart;
import org.shardscope.app.incidents.history.LoadDimension;
import org.shardscope.app.incidents.history.StatementTable;
import org.shardscope.app.incidents.session.Blocking;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;

/** A report for people. */
final class ReportPage {
    private static final int MOST_STATEMENTS = 50;
    private static final int MOST_ROWS = 200;
    private static final int WIDE = 1120;
    private static final int NARROW = 550;
    private static final String UNKNOWN = "unknown";

    private final SpanReport report;
    private final List<Long> alerts;

    ReportPage(SpanReport report) {
        this.report = report;
        alerts = report.events().stream()
                .filter(event -> event.kind() == Event.Kind.ALERT)
                .map(Event::time)
                .toList();
    }

    String render() {
        Interval span = report.span();
        String when = "%s to %s (%s)".formatted(moment(span.start()), moment(span.end()), ZoneId.systemDefault());
        Html head =
                tag("head", new Html("""
                <meta charset='utf-8'><meta name='viewport' content='width=device-width'>\
                <meta http-equiv='Content-Security-Policy' content="default-src 'none'; style-src 'unsafe-inline'">"""), tag("title", "Shardscope report: " + when), tag("style", new Html(style())));
        Html hatching = new Html("""
                <svg class='defs'><pattern id='hatch' width='6' height='6' patternUnits='userSpaceOnUse' patternTransform='rotate(45)'>\
                <path class='grid' d='M3 0v6'/></pattern></svg>""");
        Html body = tag(
                "body",
                hatching,
                tag("h1", "Shardscope report"),
                tag("p class='note'", when + ". Hatched time was not watched, and a dashed line is an alert."),
                load(),
                blockers(),
                statements(),
                deadlocks(),
                events(),
                throttling(),
                figures(),
                limitations());
        return "<!DOCTYPE html>\n" + tag("html lang='en'", head, body).markup() + "\n";
    }

    private static String style() {
        try {
            return Resources.toString(Resources.getResource(ReportPage.class, "report.css"), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Html load() {
        List<Html> small = Stream.of(LoadDimension.values())
                .skip(1)
                .map(dimension -> loadChart(dimension, NARROW))
                .toList();
        return tag(
                "section",
                tag("h2", "Load"),
                loadChart(LoadDimension.STATEMENT, WIDE),
                tag("div class='pairs'", join(small)));
    }

    private Html loadChart(LoadDimension dimension, int width) {
        LoadChart chart = requireNonNull(report.load().get(dimension));
        IntFunction<String> style = series -> series < SpanReport.MOST_SERIES ? "s" + series : "rest";
        List<SvgChart.Column> columns = chart.points().stream()
                .map(point -> new SvgChart.Column(point.time(), point.sessions(), point.complete()))
                .toList();
        List<Html> legend = IntStream.range(0, chart.series().size())
                .mapToObj(i -> tag(
                        "li",
                        tag("i class='" + style.apply(i) + "'"),
                        tag(
                                dimension == LoadDimension.STATEMENT ? "code" : "span",
                                chart.series().get(i).name()),
                        tag("b", Words.number(chart.series().get(i).mean(), 2))))
                .toList();
        boolean plain = dimension == LoadDimension.SHARD
                && chart.series().stream()
                        .flatMap(series -> series.place().stream())
                        .anyMatch(place -> place.keyspace().isEmpty());
        return tag(
                "figure",
                tag(
                        "h3",
                        "Average active sessions by "
                                + (plain ? "server" : dimension.title().toLowerCase(Locale.ROOT))),
                new SvgChart(report.span(), width, width == WIDE ? 180 : 110)
                        .draw(columns, style, Figures::plain, alerts),
                tag("ul class='legend'", join(legend)),
                (width != WIDE || columns.stream().allMatch(SvgChart.Column::complete))
                        ? Html.EMPTY
                        : tag(
                                "p class='note'",
                                "In the tinted time some server was not read, so the load may have been higher."));
    }

    private Html blockers() {
        List<Blocking> worst = report.blockings().stream()
                .sorted(Comparator.comparingLong((Blocking blocking) ->
                                blocking.waiters() * blocking.time().length())
                        .reversed())
                .toList();
        return table(
                "Blockers",
                report.sessionsWatched()
                        ? "No session kept another waiting for a second or more."
                        : "Sessions were not watched in this span.",
                List.of("Began", "Blocker", "Last statement, and what it held", "#Waiters", "#For"),
                worst,
                MOST_ROWS,
                blocking -> {
                    SeenSession seen = blocking.blocker();
                    String state = (seen.isActive() ? "Running" : "Idle")
                            + (seen.session().transaction() == null
                                    ? ""
                                    : ", in a transaction of "
                                            + Words.span(Duration.ofSeconds(
                                                    seen.session().age())))
                            + (blocking.inferred() ? ". Inferred: the server does not tell" : "");
                    return List.of(
                            time(blocking.time().start()),
                            tag("td", text(seen.name()), tag("small", state)),
                            tag(
                                    "td",
                                    seen.statement()
                                            .map(statement -> tag("code", statement.text()))
                                            .orElse(text(UNKNOWN)),
                                    tag(
                                            "small",
                                            String.join("; ", seen.session().holds()))),
                            number(Words.whole(blocking.waiters())),
                            number(Words.span(Duration.ofMillis(blocking.time().length()))));
                });
    }

    private Html statements() {
        StatementTable table = report.statements();
        return table(
                "Statements",
                table.known() ? "No statement ran." : "No server gave its statement totals in this span.",
                List.of(
                        "Statement",
                        "Over time",
                        "#Executions",
                        "#Total",
                        "#Mean",
                        "#p99",
                        "#Rows examined",
                        "#Rows sent",
                        "#Errors"),
                table.rows(),
                MOST_STATEMENTS,
                row -> {
                    Function<Function<StatementTable.Totals, String>, Html> figure = words -> row.totals()
                            .map(words)
                            .map(ReportPage::number)
                            .orElse(tag("td class='number note'", UNKNOWN));
                    return List.of(
                            tag("td", tag("code", row.statement().text()), tag("small", remarks(table, row))),
                            tag("td", SvgChart.sparkline(row.sparkline().get())),
                            figure.apply(totals -> Words.whole(totals.executions())),
                            figure.apply(totals -> seconds(totals.seconds())),
                            figure.apply(totals -> seconds(totals.meanSeconds())),
                            figure.apply(totals ->
                                    Double.isNaN(totals.p99Seconds()) ? Words.NONE : seconds(totals.p99Seconds())),
                            figure.apply(totals -> Words.whole(totals.rowsExamined())),
                            figure.apply(totals -> Words.whole(totals.rowsSent())),
                            figure.apply(totals -> Words.whole(totals.errors())));
                });
    }

    private static String remarks(StatementTable table, StatementTable.Row row) {
        String spread = Words.list(row.spread().get().entrySet().stream()
                .sorted(Map.Entry.<Subject, Double>comparingByValue().reversed())
                .map(place -> place.getKey().name() + " " + Math.round(100 * place.getValue() / row.weight()) + "%")
                .toList());
        double slowdown = row.slowdown().orElse(1);
        return Stream.of(
                        row.statement().tag().isEmpty()
                                ? ""
                                : "app " + row.statement().tag(),
                        spread,
                        table.isNew(row) ? "new in this span" : "",
                        slowdown >= 2 ? Words.number(slowdown, 1) + " times as slow as before" : "",
                        row.totals().isEmpty() ? "seen running for " + seconds(row.activeSeconds()) : "")
                .filter(remark -> !remark.isEmpty())
                .collect(Collectors.joining(" · "));
    }

    private Html deadlocks() {
        return report.deadlocks().isEmpty()
                ? Html.EMPTY
                : table(
                        "Deadlocks",
                        "",
                        List.of("Time", "Server", "Transactions"),
                        report.deadlocks(),
                        MOST_ROWS,
                        deadlock -> List.of(
                                time(deadlock.time()),
                                tag("td", deadlock.server().name()),
                                tag(
                                        "td",
                                        join(deadlock.sides().stream()
                                                .map(side -> tag(
                                                        "div",
                                                        tag("code", side.statement()),
                                                        tag(
                                                                "small",
                                                                "Connection %d waited for %s%s"
                                                                        .formatted(
                                                                                side.connection(),
                                                                                side.wanted(),
                                                                                side.rolledBack()
                                                                                        ? ", and was rolled back"
                                                                                        : ""))))
                                                .toList()))));
    }

    private Html events() {
        return table(
                "Alerts and events",
                "There were none.",
                List.of("Time", "Kind", "What happened"),
                report.events(),
                MOST_ROWS,
                event -> List.of(
                        time(event.time()),
                        tag("td", event.kind().name().toLowerCase(Locale.ROOT)),
                        tag("td", event.text())));
    }

    private Html throttling() {
        if (report.frames().stream()
                .flatMap(frame -> frame.subjects().keySet().stream())
                .allMatch(Subject.CLUSTER::equals)) {
            return Html.EMPTY;
        }
        boolean known = report.frames().stream()
                .anyMatch(frame -> frame.subjects().values().stream()
                        .anyMatch(readings -> readings.figure(Measure.THROTTLED).known()));
        return table(
                "Throttling",
                known ? "No app was held back." : "No throttler was on, or none could be read.",
                List.of("Began", "Shard", "App", "Cause", "#For"),
                report.throttling(),
                MOST_ROWS,
                held -> List.of(
                        time(held.time().start()),
                        tag("td", held.shard().name()),
                        tag("td", held.app().isEmpty() ? "any" : held.app()),
                        tag("td", held.cause()),
                        number(Words.span(Duration.ofMillis(held.time().length())))));
    }

    private Html figures() {
        List<Html> charts = new ArrayList<>(List.of(
                measure("Queries per second", Measure.QPS), measure("Replication lag, in seconds", Measure.LAG)));
        report.gauges()
                .forEach((gauge, points) -> charts.add(chart(
                        gauge.title() + (gauge.isRate() ? " per second" : ""),
                        points.stream()
                                .map(point -> new SvgChart.Column(point.time(), List.of(point.value()), true))
                                .toList())));
        return tag("section", tag("h2", "Servers"), tag("div class='pairs'", join(charts)));
    }

    private Html measure(String title, Measure measure) {
        return chart(
                title,
                report.frames().stream()
                        .filter(frame -> frame.figure(Subject.CLUSTER, measure).known())
                        .map(frame -> new SvgChart.Column(
                                frame.time(),
                                List.of(frame.figure(Subject.CLUSTER, measure).valueAs(measure)),
                                true))
                        .toList());
    }

    private Html chart(String title, List<SvgChart.Column> columns) {
        return columns.isEmpty()
                ? Html.EMPTY
                : tag(
                        "figure",
                        tag("h3", title),
                        new SvgChart(report.span(), NARROW, 80).draw(columns, _ -> "s0", ReportPage::brief, alerts));
    }

    private static String brief(double value) {
        return value >= 1e6
                ? Figures.plain(value / 1e6) + "M"
                : value >= 1e4 ? Figures.plain(value / 1e3) + "k" : Figures.plain(value);
    }

    private Html limitations() {
        return report.limitations().isEmpty()
                ? Html.EMPTY
                : table(
                        "What could not be seen",
                        "",
                        List.of("On", "Problem", "Remedy"),
                        report.limitations(),
                        MOST_ROWS,
                        limited -> List.of(
                                tag("td", limited.servers()),
                                tag("td", limited.limitation().problem()),
                                tag("td", limited.limitation().remedy())));
    }

    /** A heading that starts with # is of a column of numbers. */
    private static <T> Html table(
            String title,
            String ifEmpty,
            List<String> headings,
            List<T> items,
            int most,
            Function<T, List<Html>> cells) {
        if (items.isEmpty()) {
            return tag("section", tag("h2", title), tag("p class='note'", ifEmpty));
        }
        Html head = tag(
                "tr",
                join(headings.stream()
                        .map(heading -> heading.startsWith("#")
                                ? tag("th class='number'", heading.substring(1))
                                : tag("th", heading))
                        .toList()));
        return tag(
                "section",
                tag("h2", title),
                tag(
                        "table",
                        head,
                        join(items.stream()
                                .limit(most)
                                .map(item -> tag("tr", join(cells.apply(item))))
                                .toList())),
                items.size() > most
                        ? tag(
                                "p class='note'",
                                "The JSON report has %s more.".formatted(Words.whole(items.size() - most)))
                        : Html.EMPTY);
    }

    private static Html number(String figure) {
        return tag("td class='number'", figure);
    }

    private static Html time(long millis) {
        return tag("td class='time'", moment(millis));
    }

    private static String moment(long millis) {
        return Words.moment(Instant.ofEpochMilli(millis));
    }

    private static String seconds(double seconds) {
        return Words.elapsed(Duration.ofNanos((long) (seconds * 1e9)));
    }
}
