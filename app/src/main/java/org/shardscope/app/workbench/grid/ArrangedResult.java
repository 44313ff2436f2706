package org.shardscope.app.workbench.grid;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.browse.TableBrowser;
import org.shardscope.app.workbench.rows.Arrangement;
import org.shardscope.app.workbench.rows.ColumnOrder;
import org.shardscope.app.workbench.rows.RowSource;
import org.shardscope.app.workbench.run.FetchedResult;
import org.shardscope.app.workbench.schema.ResultOrders;
import org.shardscope.app.workbench.tabs.WorkbenchServices;

/** A result as the user has sorted and searched it. In a table's tab the servers sort, where they can. */
final class ArrangedResult {
    private final FetchedResult result;
    private final Optional<TableBrowser> browser;
    private final BackgroundTask arranging;
    private final Supplier<Future<List<ColumnOrder>>> orders;
    private final Set<String> assumed = ConcurrentHashMap.newKeySet();
    private final ReadOnlyObjectWrapper<RowSource> rows;
    private final ReadOnlyStringWrapper remark = new ReadOnlyStringWrapper("");
    private Arrangement wanted = Arrangement.NONE;
    private Arrangement applied = Arrangement.NONE;

    ArrangedResult(FetchedResult result, Optional<TableBrowser> browser, WorkbenchServices services) {
        this.result = result;
        this.browser = browser;
        arranging = services.context().tasks().newTask();
        rows = new ReadOnlyObjectWrapper<>(result.rows());
        // On a thread of their own, which the next key of a search does not interrupt.
        orders = Suppliers.memoize(() -> CompletableFuture.supplyAsync(
                () -> ResultOrders.of(
                        services.context().connection(),
                        services.schema(),
                        ParsedSql.of(result.statement().sql(), result.dialect()),
                        result.target(),
                        result.rows().columns(),
                        assumed::add),
                services.context().tasks().background()));
        result.endingProperty().subscribe((_, _) -> arrange(wanted));
    }

    void sortBy(int column) {
        Optional<Arrangement.Sort> next = Arrangement.Sort.next(wanted.sort().or(this::sort), column);
        Optional<TableBrowser> sorter = browser.filter(table -> table.sortsBy(column));
        arrange(new Arrangement(sorter.isPresent() ? Optional.empty() : next, wanted.search()));
        sorter.ifPresent(table -> table.sort(next));
    }

    void search(String text) {
        arrange(new Arrangement(wanted.sort(), text));
    }

    /** While rows still arrive, it waits for the last. */
    void arrange(Arrangement chosen) {
        wanted = chosen;
        Arrangement arrangement =
                new Arrangement(chosen.sort().or(() -> browser.flatMap(TableBrowser::looseSort)), chosen.search());
        if (arrangement.equals(Arrangement.NONE)) {
            arranging.cancel();
            show(chosen, result.rows());
        } else if (result.endingProperty().get().isPresent()) {
            arranging.run(
                    () -> arrangement.of(result.rows(), orders.get().get()),
                    arranged -> show(chosen, arranged),
                    failure -> {
                        wanted = applied;
                        remark.set(Words.reason(failure));
                    });
        }
    }

    private void show(Arrangement arrangement, RowSource arranged) {
        applied = arrangement;
        rows.set(arranged);
        Optional<String> column = arrangement
                .sort()
                .map(sort -> arranged.columns().get(sort.column()).name());
        remark.set(column.filter(_ -> browser.filter(table ->
                                !table.atStart().getValue() || !table.atEnd().getValue())
                        .isPresent())
                .map(name -> "Only this page is sorted: servers cannot page in the order of " + name + ".")
                .or(() -> column.filter(assumed::contains)
                        .map(name -> "No server told the collation of " + name
                                + ", so it is sorted by the default one of utf8mb4."))
                .orElse(""));
    }

    /** The order of the rows on show. */
    Optional<Arrangement.Sort> sort() {
        return applied.sort().or(() -> browser.flatMap(TableBrowser::sort));
    }

    Arrangement wanted() {
        return wanted;
    }

    void stop() {
        arranging.cancel();
    }

    ReadOnlyObjectProperty<RowSource> rowsProperty() {
        return rows.getReadOnlyProperty();
    }

    ReadOnlyBooleanProperty workingProperty() {
        return arranging.runningProperty();
    }

    ReadOnlyStringProperty remarkProperty() {
        return remark.getReadOnlyProperty();
    }
}
