package org.shardscope.app.workbench;

import javafx.scene.Node;
import javafx.scene.layout.VBox;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.workbench.editor.SqlEditor;
import org.shardscope.app.workbench.grid.ResultsPane;
import org.shardscope.app.workbench.plan.PlanPane;
import org.shardscope.app.workbench.tabs.QueryTab;
import org.shardscope.app.workbench.tabs.WorkbenchServices;

/** What one tab shows: its session's bar and editor above, and its results below. */
final class TabView {
    private final QueryTab tab;
    private final SqlEditor editor;
    private final PlanPane plan;
    private final ResultsPane results;
    private final VBox upper;

    TabView(QueryTab tab, WorkbenchServices workspace) {
        this.tab = tab;
        ScreenContext context = workspace.context();
        editor = new SqlEditor(tab, workspace);
        plan = new PlanPane(tab, context.connection(), context.tasks());
        results = new ResultsPane(tab, context.tasks(), new ResultsPane.PlanPage(plan.view(), plan::explain));
        upper = new VBox(new SessionBar(tab, workspace), Layouts.growing(editor));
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
        if (editor.hasKeyboard()) {
            results.focus();
        } else {
            editor.focus();
        }
    }

    void close() {
        plan.close();
        editor.close();
    }
}
