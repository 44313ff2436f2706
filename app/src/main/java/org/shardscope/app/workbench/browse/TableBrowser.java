package org.shardscope.app.workbench.browse;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.rows.Arrangement;
import org.shardscope.app.workbench.run.FetchedResult;
import org.shardscope.app.workbench.run.Paging;
import org.shardscope.app.workbench.run.StatementOutcome;
import org.shardscope.app.workbench.schema.SchemaCatalog;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.app.workbench.session.ShardReach;
import org.shardscope.app.workbench.session.TabSession;
import org.shardscope.app.workbench.session.TargetParts;
import org.shardscope.app.workbench.store.BrowsedTable;
import org.shardscope.client.schema.KeyOrder;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Printer;

/** Where a table's tab is: its filter, its order and its page. Call it on the JavaFX thread. */
public final class TableBrowser {
    /** The tab that runs the pages. */
    public interface Host {
        TabSession session();

        /** Whether the rows on show may give way to others. It may ask the user. */
        boolean mayRun();

        void runPage(String sql, Paging paging, Consumer<StatementOutcome> onEnd);
    }

    private final ScreenContext context;
    private final SchemaCatalog catalog;
    private final Host host;
    private final BackgroundTask describing;
    private final BackgroundTask locating;
    private final ReadOnlyObjectWrapper<BrowsedTable> view;
    private final ReadOnlyObjectWrapper<Optional<Start>> next = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final ReadOnlyStringWrapper place = new ReadOnlyStringWrapper("");
    private final ReadOnlyStringWrapper reach = new ReadOnlyStringWrapper("");
    private final ReadOnlyStringWrapper problem = new ReadOnlyStringWrapper("");

    /** {@code before} counts the rows of the earlier pages. */
    private record Start(KeyOrder.Position position, long before) {}

    /** Where each page after the first starts, up to the one on show. */
    private final ObservableList<Start> starts = FXCollections.observableArrayList();

    private Optional<PageQuery> query = Optional.empty();
    private long newest;

    public TableBrowser(BrowsedTable table, ScreenContext context, SchemaCatalog catalog, Host host) {
        this.context = context;
        this.catalog = catalog;
        this.host = host;
        view = new ReadOnlyObjectWrapper<>(table);
        describing = context.tasks().newTask();
        locating = context.tasks().newTask();
    }

    /** Reads the table's definition and the page again. */
    public void refresh() {
        catalog.forget(view.get().keyspace(), view.get().table());
        show(view.get(), List.copyOf(starts));
    }

    public boolean started() {
        return query.isPresent() || describing.runningProperty().get();
    }

    public void first() {
        show(view.get(), List.of());
    }

    public void next() {
        next.get()
                .ifPresent(start -> show(
                        view.get(),
                        Stream.concat(starts.stream(), Stream.of(start)).toList()));
    }

    public void previous() {
        if (!starts.isEmpty()) {
            show(view.get(), List.copyOf(starts.subList(0, starts.size() - 1)));
        }
    }

    public void filter(String condition) {
        show(view.get().filtered(condition.strip()), List.of());
    }

    /** Adds a condition to the filter. */
    public void narrow(String condition) {
        filter(query.map(PageQuery::condition)
                        .filter(before -> !before.isEmpty())
                        .map(before -> before + " AND ")
                        .orElse("")
                + condition);
    }

    /** Whether the servers can page in the order of that column of the result. */
    public boolean sortsBy(int column) {
        return query.filter(known -> PageQuery.canLead(known.shown().get(column)))
                .isPresent();
    }

    public Optional<Arrangement.Sort> sort() {
        int column = columns().stream()
                .map(TableStructure.Column::name)
                .toList()
                .indexOf(view.get().sortColumn());
        return Optional.of(new Arrangement.Sort(column, view.get().descending()))
                .filter(_ -> column >= 0);
    }

    public void sort(Optional<Arrangement.Sort> sort) {
        show(
                sort.map(by -> view.get().sorted(columns().get(by.column()).name(), by.descending()))
                        .orElse(view.get().sorted("", false)),
                List.of());
    }

    public List<TableStructure.Column> columns() {
        return query.map(PageQuery::shown).orElse(List.of());
    }

    /** For the first page. */
    public Optional<String> sql() {
        return wholeSql().map(sql -> sql + "\nLIMIT " + PageQuery.ROWS);
    }

    public Optional<String> wholeSql() {
        return query.map(PageQuery::plainSql);
    }

    private void show(BrowsedTable wanted, List<Start> path) {
        long request = ++newest;
        Dialect dialect = host.session().dialectProperty().get();
        describing.run(
                () -> PageQuery.of(
                        wanted,
                        catalog.details(wanted.keyspace(), wanted.table()).structure(),
                        dialect),
                page -> {
                    // Positions mean nothing in another order, as after a change of the key.
                    List<Start> valid =
                            query.map(PageQuery::order).equals(Optional.of(page.order())) ? path : List.of();
                    Optional<KeyOrder.Position> start =
                            valid.reversed().stream().findFirst().map(Start::position);
                    if (!isMergedLoosely(page)) {
                        run(page, valid, page.sql(start), Optional.empty());
                        return;
                    }
                    host.session()
                            .submit(
                                    session -> page.end(session, start),
                                    end -> {
                                        if (request == newest) {
                                            run(page, valid, page.sql(start, end), end);
                                        }
                                    },
                                    failure -> problem.set(Words.reason(failure)));
                },
                failure -> problem.set(Words.reason(failure)));
    }

    private int shards() {
        return context.connection()
                .topology()
                .current()
                .keyspace(view.get().keyspace())
                .map(keyspace -> keyspace.servingShards().size())
                .orElse(1);
    }

    private boolean isMergedLoosely(PageQuery page) {
        return context.connection().capabilities().hasVitessLimits() && shards() > 1 && !page.mergesExactly();
    }

    /** The sort of the rows on show, if the gateway may not have kept to it. */
    public Optional<Arrangement.Sort> looseSort() {
        return sort().filter(_ -> query.filter(this::isMergedLoosely).isPresent());
    }

    private void run(PageQuery page, List<Start> path, String sql, Optional<KeyOrder.Position> end) {
        if (!host.mayRun()) {
            return;
        }
        query = Optional.of(page);
        view.set(page.view());
        starts.setAll(path);
        next.set(Optional.empty());
        problem.set("");
        place.set("");
        if (path.isEmpty()) {
            locating.cancel();
            reach.set("");
        }
        Paging paging = new Paging(
                isMergedLoosely(page) ? Integer.MAX_VALUE : PageQuery.ROWS,
                page.hidden().size());
        host.runPage(sql, paging, outcome -> {
            if (outcome.status() != StatementOutcome.Status.DONE) {
                return;
            }
            FetchedResult result = outcome.results().getFirst();
            int rows = result.rows().size();
            boolean more = result.hidden().size() > rows;
            long before = path.isEmpty() ? 0 : path.getLast().before();
            next.set(page.order()
                    .filter(_ -> more)
                    .map(order -> order.read(result.hidden().getLast(), 0))
                    .or(() -> end)
                    .map(position -> new Start(position, before + rows)));
            place.set(rows == 0 ? "" : Words.whole(before + 1) + "–" + Words.whole(before + rows));
            if (more && page.order().isEmpty()) {
                problem.set("There are more rows, but no key to page by. Filter them, or open this as SQL.");
            }
            if (path.isEmpty()) {
                locate(page, result.target());
            }
        });
    }

    private void locate(PageQuery page, String target) {
        ClusterConnection connection = context.connection();
        int all = shards();
        if (all < 2
                || page.condition().isEmpty()
                || !TargetParts.parse(target, true).shard().isEmpty()) {
            return;
        }
        locating.run(
                () -> {
                    try (SqlSession session = GuardedSession.unattended(connection, target)) {
                        return ShardReach.of(
                                session,
                                Printer.identifier(page.view().table()),
                                page.view().table(),
                                page.condition());
                    }
                },
                shards -> reach.set(
                        shards.isEmpty()
                                ? ""
                                : shards.size() == 1
                                        ? "One shard: " + shards.getFirst()
                                        : shards.size() == all
                                                ? "All " + all + " shards"
                                                : shards.size() + " of " + all + " shards"),
                _ -> reach.set("Shards not known"));
    }

    public ReadOnlyObjectProperty<BrowsedTable> viewProperty() {
        return view.getReadOnlyProperty();
    }

    public ObservableValue<Boolean> atStart() {
        return Bindings.isEmpty(starts);
    }

    public ObservableValue<Boolean> atEnd() {
        return next.map(Optional::isEmpty);
    }

    /** The numbers of the rows on show. */
    public ReadOnlyStringProperty placeProperty() {
        return place.getReadOnlyProperty();
    }

    /** The shards that the filter reaches; empty where there is nothing to say. */
    public ReadOnlyStringProperty reachProperty() {
        return reach.getReadOnlyProperty();
    }

    public ReadOnlyStringProperty problemProperty() {
        return problem.getReadOnlyProperty();
    }
}
