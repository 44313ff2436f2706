package org.shardscope.app.workbench;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.layout.VBox;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.workbench.browse.BrowseBar;
import org.shardscope.app.workbench.browse.TableBrowser;
import org.shardscope.app.workbench.editor.SqlEditor;
import org.shardscope.app.workbench.grid.ResultsPane;
import org.shardscope.app.workbench.plan.PlanPane;
import org.shardscope.app.workbench.tabs.QueryTab;
import org.shardscope.app.workbench.tabs.WorkbenchServices;

/** What one tab shows: its session's bar and its editor or filter above, and its results below. */
final class TabView {
    private final QueryTab tab;
    private final SqlEditor editor;
    private final PlanPane plan;
    private final ResultsPane results;
    private final VBox upper;
    private final Optional<BrowseBar> browsing;

    TabView(QueryTab tab, WorkbenchServices workspace) {
        this.tab = tab;
        ScreenContext context = workspace.context();
        editor = new SqlEditor(tab, workspace);
        plan = new PlanPane(tab, context.connection(), context.tasks());
        results = new ResultsPane(tab, workspace, new ResultsPane.PlanPage(plan.view(), plan::explain));
        browsing = tab.browser()
                .map(table -> new BrowseBar(
                        table,
                        context.dialogs(),
                        sql -> workspace.opener().open(sql, tab.target().getValue())));
        upper = new VBox(
                new SessionBar(tab, workspace), browsing.isPresent() ? browsing.get() : Layouts.growing(editor));
        // A table that comes back with the app is read unasked only where that is sure to cost little.
        tab.browser()
                .filter(table -> !table.started() && table.viewProperty().get().showsAll())
                .ifPresent(TableBrowser::first);
    }

    QueryTab tab() {
        return tab;
    }

    SqlEditor editor() {
        return editor;
    }

    Node upper() {
        return upper;
    }

    Node lower() {
        return results;
    }

    void explain() {
        if (!tab.explainAcross()) {
            results.showPlan();
            plan.explain();
        }
    }

    void analyze() {
        results.showPlan();
        plan.analyze();
    }

    /** From the editor to the results, and from anywhere else to the editor. */
    void switchFocus() {
        if (browsing.map(bar -> !results.hasKeyboard()).orElseGet(editor::hasKeyboard)) {
            results.focus();
        } else {
            browsing.ifPresentOrElse(BrowseBar::focus, editor::focus);
        }
    }

    void focus() {
        if (browsing.isPresent()) {
            results.focus();
        } else {
            editor.focus();
        }
    }

    void insert(String text) {
        browsing.ifPresentOrElse(bar -> bar.insert(text), () -> editor.insert(text));
    }

    /** Those of the result on show, and of the table. */
    List<Command> commands() {
        return Stream.concat(
                        results.commands().stream(),
                        browsing.stream().flatMap(bar -> bar.commands(results.cursorColumn()).stream()))
                .toList();
    }

    void close() {
        plan.close();
        editor.close();
    }
}
