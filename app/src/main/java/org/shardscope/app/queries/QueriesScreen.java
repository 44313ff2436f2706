package org.shardscope.app.queries;

import java.time.Duration;
import java.util.Optional;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.actions.ActivityBar;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Dividers;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.workbench.api.SqlOpener;

/** Top queries above live ones. The tablets are asked only while the screen is in view. */
public final class QueriesScreen implements Screen {
    private static final Duration LIVE_INTERVAL = Duration.ofSeconds(2);

    private final TopQueriesViewModel top;
    private final LiveQueriesViewModel live;
    private final Actions actions;
    private final Page page;

    public QueriesScreen(ScreenContext context, SqlOpener opener) {
        actions = new Actions(context);
        top = new TopQueriesViewModel(context.connection(), context.lifetime().task(context.tasks()));
        live = new LiveQueriesViewModel(
                context.connection(), actions, context.lifetime().task(context.tasks()));
        SplitPane tables =
                new SplitPane(new TopQueriesPanel(top, opener).view(), new LiveQueriesPanel(live, opener).view());
        tables.setOrientation(Orientation.VERTICAL);
        Dividers.place(tables, "queries", 0.62);
        VBox.setVgrow(tables, Priority.ALWAYS);
        page = new Page(
                "Queries",
                "What the cluster spends its time on, and what it is running now",
                new VBox(8, tables, new ActivityBar(actions)));
        page.getStylesheets().add(Look.resource(QueriesScreen.class, "queries.css"));
        context.lifetime().whileShown(page, LIVE_INTERVAL, live::refresh);
    }

    @Override
    public Node view() {
        return page;
    }

    @Override
    public void shown() {
        top.refresh();
        live.refresh();
    }

    @Override
    public Optional<String> unsavedWork() {
        return actions.unfinished();
    }
}
