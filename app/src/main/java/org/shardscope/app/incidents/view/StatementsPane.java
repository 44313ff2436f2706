package org.shardscope.app.incidents.view;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.incidents.history.StatementTable;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Navigator;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.app.ui.table.TableColumns;
import org.shardscope.client.support.Deadline;

/** A row for each statement of the span. All of them are filtered and sorted in the background, and the first are shown. */
final class StatementsPane {
    private static final int MOST_ROWS = 300;
    private static final int MOST_PLACES_NAMED = 4;

    /** A mean time varies by this much with no cause. */
    private static final double NOTABLE_CHANGE = 1.5;

    /** In a narrower table, every column would leave a statement a few letters. The facts below it have the rest. */
    private static final double WIDTH_FOR_ALL_COLUMNS = 1060;

    private static final Duration PLAN_CACHE_AGE = Duration.ofSeconds(10);

    private record Line(StatementTable.Row row, boolean isNew) {
        double total(ToDoubleFunction<StatementTable.Totals> figure) {
            return row.totals().isPresent() ? figure.applyAsDouble(row.totals().get()) : Double.NaN;
        }

        double change() {
            return isNew ? Double.POSITIVE_INFINITY : row.slowdown().orElse(Double.NaN);
        }
    }

    private record Ranking(StatementTable table, List<Line> first, int matching, boolean hasP99) {}

    private final Rows<Line> rows =
            new Rows<>("statements", line -> line.row().statement().key());
    private final ObjectProperty<Polled.State<Ranking>> ranking =
            new SimpleObjectProperty<>(new Polled.State<>(Optional.empty(), Optional.empty()));
    private final ObjectProperty<Map<Long, Double>> reached = new SimpleObjectProperty<>(Map.of());
    private final Map<TableColumn<Line, ?>, ToDoubleFunction<Line>> figures = new HashMap<>();
    private final TextField filter = Widgets.searchField("Filter");
    private final IncidentsViewModel model;
    private final Tasks tasks;
    private final BackgroundTask sorting;
    private Deadline planCacheFresh = Deadline.after(Duration.ZERO);
    private Optional<Long> wanted = Optional.empty();
    private List<Object> question = List.of();
    private boolean fromTop;

    StatementsPane(IncidentsViewModel model, Tasks tasks) {
        this.model = model;
        this.tasks = tasks;
        sorting = tasks.newTask();
        addColumns();
        rows.follow(ranking, Ranking::first, this::whenEmpty);
        rows.view().setSortPolicy(_ -> {
            rankFromTop();
            return true;
        });
        filter.setId("statement-filter");
        filter.textProperty().subscribe((_, _) -> rankFromTop());
        model.statements.stateProperty().subscribe((_, _) -> {
            if (!model.statements.outdatedProperty().get()) {
                // Another span has another heaviest statement, while the same one read again keeps the user's choice.
                List<Object> answered = List.of(
                        model.axis.selectionProperty().get(),
                        model.axis.focusProperty().get(),
                        model.axis.range().length());
                fromTop |= !answered.equals(question);
                question = answered;
            }
            rank();
        });
        rows.view().opacityProperty().bind(model.statements.outdatedProperty().map(outdated -> outdated ? 0.4 : 1));
    }

    DetailPane pane() {
        Label count = Widgets.muted("");
        count.setId("statement-count");
        count.textProperty()
                .bind(ranking.map(state -> state.value()
                        .filter(all -> all.matching() > MOST_ROWS)
                        .map(all -> "%d of %,d".formatted(MOST_ROWS, all.matching()))
                        .orElse("")));
        HBox controls = Layouts.row(count, filter);
        model.source.live().map(IncidentSource.Live::context).ifPresent(context -> {
            Consumer<Line> openPlan = line -> openPlan(line.row().statement(), context.navigator());
            controls.getChildren()
                    .add(rows.button(
                            "open-plan",
                            "Plan",
                            line -> line.row().statement().planSql().isPresent(),
                            openPlan));
            rows.onOpen(openPlan);
            // The page of a busy gateway is megabytes long, so only the user's own moves ask for it.
            rows.view().sceneProperty().subscribe(() -> readPlanCache(context.connection()));
            rows.view().addEventFilter(MouseEvent.MOUSE_PRESSED, _ -> readPlanCache(context.connection()));
            rows.view().addEventFilter(KeyEvent.KEY_PRESSED, _ -> readPlanCache(context.connection()));
        });
        return new DetailPane(
                DetailPane.describing(
                        rows,
                        line -> line.row().statement().text(),
                        Bindings.createStringBinding(
                                () -> rows.selected().map(this::facts).orElse(""), rows.selectedProperty(), reached)),
                controls);
    }

    private static void openPlan(WatchedStatement statement, Navigator navigator) {
        if (statement.planSql().isPresent()) {
            navigator.openPlan(
                    "-- Values are not recorded, so the plan is for made-up ones.\n" + statement.text(),
                    statement.database());
        }
    }

    private void readPlanCache(ClusterConnection connection) {
        if (Lifetime.isShown(rows.view())
                && planCacheFresh.hasPassed()
                && model.source.sharded()
                && connection.has(ClusterPart.GATEWAY_HTTP)) {
            planCacheFresh = Deadline.after(PLAN_CACHE_AGE);
            tasks.run(() -> ShardsReached.read(connection.client()), reached::set, _ -> reached.set(Map.of()));
        }
    }

    void show(WatchedStatement statement) {
        filter.clear();
        rows.view().getSortOrder().clear();
        wanted = Optional.of(statement.key());
        model.detail.set(IncidentsViewModel.Detail.STATEMENTS);
        rank();
    }

    private void addColumns() {
        ObservableValue<Boolean> wide = rows.view().widthProperty().greaterThanOrEqualTo(WIDTH_FOR_ALL_COLUMNS);
        DetailPane.addStatement(
                rows, "Statement", line -> line.row().statement().text());
        addBars("Trend", line -> line.row().sparkline().get());
        addFigure(
                "Active", 66, line -> line.row().activeSeconds(), seconds -> seconds == 0 ? Words.NONE : time(seconds));
        addTotal("Total", 70, StatementTable.Totals::seconds, StatementsPane::time);
        addTotal("Runs", 62, StatementTable.Totals::executions, StatementsPane::count);
        addTotal("Mean", 70, StatementTable.Totals::meanSeconds, StatementsPane::time);
        addFigure("p99", 70, line -> line.total(StatementTable.Totals::p99Seconds), StatementsPane::time)
                .visibleProperty()
                .bind(wide.flatMap(room -> when(all -> room && all.hasP99())));
        addTotal("Examined", 84, StatementTable.Totals::rowsExamined, StatementsPane::count);
        addFigure("Sent", 60, line -> line.total(StatementTable.Totals::rowsSent), StatementsPane::count)
                .visibleProperty()
                .bind(wide.flatMap(room -> when(all -> room && all.table().known())));
        addTotal("Errors", 62, StatementTable.Totals::errors, StatementsPane::count);
        TableColumn<Line, Double> change = TableColumns.painted("vs. before", 100, Line::change, (cell, times) -> {
            if (times >= NOTABLE_CHANGE) {
                cell.setGraphic(
                        times.isInfinite()
                                ? Widgets.badge("New", Tone.ACCENT)
                                : Widgets.badge(factor(times) + " slower", Tone.WARNING));
            } else {
                cell.setText(
                        times.isNaN()
                                ? Words.NONE
                                : times > 1 / NOTABLE_CHANGE || times == 0 ? "alike" : factor(1 / times) + " faster");
            }
        });
        change.setSortType(TableColumn.SortType.DESCENDING);
        change.getStyleClass().add("numeric");
        addSortable(change, Line::change)
                .visibleProperty()
                .bind(when(all -> all.table().comparable()));
        if (model.source.sharded()) {
            addBars(
                            "Shards",
                            line -> line.row().spread().get().values().stream()
                                    .mapToDouble(Double::doubleValue)
                                    .toArray())
                    .visibleProperty()
                    .bind(wide);
        }
    }

    private ObservableValue<Boolean> when(Predicate<Ranking> condition) {
        return ranking.map(state -> state.value().filter(condition).isPresent());
    }

    private TableColumn<Line, double[]> addBars(String title, Function<Line, double[]> values) {
        TableColumn<Line, double[]> column =
                TableColumns.painted(title, 72, values, (cell, bars) -> cell.setGraphic(Sparkline.of(bars)));
        column.getStyleClass().add("bars");
        rows.view().getColumns().add(TableColumns.fixed(column));
        return column;
    }

    private void addTotal(
            String title, double width, ToDoubleFunction<StatementTable.Totals> figure, DoubleFunction<String> text) {
        addFigure(title, width, line -> line.total(figure), text)
                .visibleProperty()
                .bind(when(all -> all.table().known()));
    }

    private TableColumn<Line, Double> addFigure(
            String title, double width, ToDoubleFunction<Line> figure, DoubleFunction<String> text) {
        return addSortable(
                TableColumns.figure(
                        title, width, figure::applyAsDouble, value -> value.isNaN() ? Words.NONE : text.apply(value)),
                figure);
    }

    private TableColumn<Line, Double> addSortable(TableColumn<Line, Double> column, ToDoubleFunction<Line> figure) {
        figures.put(column, figure);
        rows.view().getColumns().add(TableColumns.sortable(TableColumns.fixed(column)));
        return column;
    }

    private void rankFromTop() {
        fromTop = true;
        rank();
    }

    private void rank() {
        Polled.State<StatementTable> read = model.statements.stateProperty().get();
        if (read.value().isEmpty()) {
            sorting.cancel();
            ranking.set(new Polled.State<>(Optional.empty(), read.failure()));
            return;
        }
        StatementTable table = read.value().get();
        String words = filter.getText().strip().toLowerCase(Locale.ROOT);
        Optional<TableColumn<Line, ?>> column =
                rows.view().getSortOrder().stream().findFirst();
        // One that is still waiting has no total yet.
        ToDoubleFunction<Line> figure = column.map(figures::get)
                .orElse(line -> Math.max(line.row().weight(), line.row().activeSeconds()));
        double sign = column.filter(sorted -> sorted.getSortType() == TableColumn.SortType.ASCENDING)
                        .isPresent()
                ? 1
                : -1;
        sorting.run(
                () -> {
                    List<Line> matching = table.rows().stream()
                            .filter(row -> words.isEmpty()
                                    || Stream.of(
                                                    row.statement().text(),
                                                    row.statement().tag(),
                                                    row.statement().database())
                                            .anyMatch(text -> text.toLowerCase(Locale.ROOT)
                                                    .contains(words)))
                            .map(row -> new Line(row, table.isNew(row)))
                            .sorted(Comparator.comparingDouble(line -> sign * figure.applyAsDouble(line)))
                            .toList();
                    return new Ranking(
                            table,
                            matching.subList(0, Math.min(MOST_ROWS, matching.size())),
                            matching.size(),
                            matching.stream().anyMatch(line -> line.total(StatementTable.Totals::p99Seconds) > 0));
                },
                this::showRanking,
                failure -> ranking.set(new Polled.State<>(Optional.empty(), Optional.of(Words.reason(failure)))));
    }

    private void showRanking(Ranking ranked) {
        ranking.set(new Polled.State<>(Optional.of(ranked), Optional.empty()));
        Optional<Long> key = wanted.or(() -> ranked.first().stream()
                .findFirst()
                .filter(_ -> fromTop)
                .map(line -> line.row().statement().key()));
        key.ifPresent(chosen -> {
            rows.select(chosen);
            rows.view().scrollTo(Math.max(0, rows.view().getSelectionModel().getSelectedIndex() - 2));
        });
        if (!model.statements.outdatedProperty().get()) {
            wanted = Optional.empty();
        }
        fromTop = false;
    }

    private Node whenEmpty(Ranking ranked) {
        if (!ranked.table().rows().isEmpty()) {
            return StateView.empty(Feather.SEARCH, "No statement matches the filter", "");
        }
        return ranked.table().known()
                ? StateView.empty(Feather.LIST, "No statement ran in this time", "")
                : StateView.empty(
                        Feather.LIST,
                        "No statement was seen in this time",
                        "The servers' totals are read every 10 s, and none are known for it.");
    }

    private String facts(Line line) {
        StatementTable.Row row = line.row();
        WatchedStatement statement = row.statement();
        List<String> facts = new ArrayList<>();
        if (!statement.database().isEmpty()) {
            facts.add("In " + statement.database()
                    + (statement.tag().isEmpty() ? "." : ", from the app " + statement.tag() + "."));
        }
        if (row.totals().isPresent()) {
            double p99 = line.total(StatementTable.Totals::p99Seconds);
            facts.add("Rows sent: " + count(line.total(StatementTable.Totals::rowsSent))
                    + (Double.isNaN(p99) ? "." : "; p99: " + time(p99) + "."));
        }
        Map<Subject, Double> spread = row.spread().get();
        double all = spread.values().stream().mapToDouble(Double::doubleValue).sum();
        if (!spread.isEmpty()) {
            facts.add(spread.entrySet().stream()
                    .sorted(Map.Entry.<Subject, Double>comparingByValue().reversed())
                    .limit(MOST_PLACES_NAMED)
                    .map(place -> "%s%% on %s"
                            .formatted(
                                    Words.number(100 * place.getValue() / all, 0),
                                    place.getKey().name()))
                    .collect(Collectors.joining(
                            ", ",
                            "",
                            spread.size() > MOST_PLACES_NAMED
                                    ? ", the rest on %,d more.".formatted(spread.size() - MOST_PLACES_NAMED)
                                    : ".")));
        }
        Optional.ofNullable(reached.get().get(statement.key()))
                .ifPresent(each ->
                        facts.add("Shard queries for each run at the gateway: %s.".formatted(Words.number(each, 1))));
        row.before()
                .ifPresent(before -> facts.add("In the span before: %s, with a mean of %s."
                        .formatted(Words.count(before.executions(), "run"), time(before.meanSeconds()))));
        ranking.get()
                .value()
                .map(Ranking::table)
                .filter(StatementTable::known)
                .ifPresent(table -> facts.add(
                        row.totals().isEmpty()
                                ? "It has no totals yet: a server counts a run once it has ended, and is asked every 10 s."
                                : "Totals count the runs that ended from %s to %s, as far as they have been read."
                                        .formatted(
                                                Figures.moment(table.covered().start()),
                                                Figures.moment(table.covered().end()))));
        return String.join(" ", facts);
    }

    private static String time(double seconds) {
        return Words.elapsed(Duration.ofSeconds((long) seconds, Math.round(seconds % 1 * 1e9)));
    }

    private static String count(double count) {
        if (count < 100_000) {
            return Words.whole((long) count);
        }
        int thousands = Math.min(4, (int) Math.log10(count) / 3);
        double scaled = count / Math.pow(1000, thousands);
        return Words.number(scaled, scaled < 100 ? 1 : 0) + " " + "kMGT".charAt(thousands - 1);
    }

    private static String factor(double times) {
        return (times < 1000 ? Words.number(times, times < 10 ? 1 : 0) : ">999") + "×";
    }
}
