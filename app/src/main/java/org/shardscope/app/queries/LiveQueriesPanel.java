package org.shardscope.app.queries;

import static org.shardscope.app.ui.table.TableColumns.figure;
import static org.shardscope.app.ui.table.TableColumns.fixed;
import static org.shardscope.app.ui.table.TableColumns.sortable;
import static org.shardscope.app.ui.table.TableColumns.text;

import atlantafx.base.theme.Styles;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.Tooltip;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.text.SqlStatement;
import org.shardscope.client.plan.LiveQuery;
import org.shardscope.client.plan.QueryActivity.Live;

/** The statements that are running, the longest first. The selection follows a statement, not a row. */
public final class LiveQueriesPanel {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final int SHOWN_CHARS = 1_000;

    private final TableView<LiveQuery> table = new TableView<>();
    private final Label incomplete = Widgets.badge("Incomplete", Tone.WARNING);
    private final Node controls;

    /** The tablets are asked only while it is in view. */
    public LiveQueriesPanel(ScreenContext context, Actions actions) {
        LiveQueriesViewModel model = new LiveQueriesViewModel(
                context.connection(), actions, context.lifetime().task(context.tasks()));
        context.lifetime().whileShown(table, INTERVAL, model::refresh);
        table.sceneProperty().subscribe(scene -> {
            if (scene != null) {
                model.refresh();
            }
        });

        TableColumn<LiveQuery, String> statement = text(
                "Statement", 80, query -> Placeholders.withoutTypes(SqlStatement.summary(query.sql(), SHOWN_CHARS)));
        statement.getStyleClass().add("statement");
        Widgets.named("live-queries", table);
        table.getStyleClass().add(Styles.DENSE);
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.getColumns()
                .addAll(List.of(
                        sortable(statement),
                        sortable(fixed(figure("Running for", 110, LiveQuery::running, Words::elapsed))),
                        sortable(fixed(text("Shard", 170, LiveQuery::shard))),
                        sortable(fixed(text(
                                "Tablet",
                                220,
                                query -> query.tablet().alias() + "  "
                                        + query.tablet().type().name().toLowerCase(Locale.ROOT))))));
        Button open = command(
                "open-live-query",
                "Open in editor",
                query -> context.navigator().openSql(query.sql(), query.shard().replace('/', ':')));
        Button kill = command("kill-query", "Kill", model::kill);
        kill.getStyleClass().addAll(Styles.DANGER, Styles.BUTTON_OUTLINED);
        controls = Layouts.row(incomplete, open, kill);
        model.liveProperty().subscribe(this::show);
    }

    public Node view() {
        return table;
    }

    public Node controls() {
        return controls;
    }

    private Button command(String id, String text, Consumer<LiveQuery> action) {
        Button button = Widgets.smallButton(
                id, text, () -> action.accept(table.getSelectionModel().getSelectedItem()));

        button.disableProperty()
                .bind(table.getSelectionModel().selectedItemProperty().isNull());
        return button;
    }

    private void show(@Nullable Live live) {
        incomplete.setVisible(live != null && !live.problems().isEmpty());
        if (live == null) {
            table.setPlaceholder(StateView.loading("Asking the tablets", ""));
            return;
        }
        incomplete.setTooltip(
                new Tooltip(String.join("\n", live.problems().stream().limit(10).toList())));
        table.setPlaceholder(
                live.problems().isEmpty()
                        ? StateView.empty(Feather.CLOCK, "Nothing is running", "")
                        : StateView.error(
                                "Not every tablet could be asked",
                                live.problems().getFirst()));
        LiveQuery selected = table.getSelectionModel().getSelectedItem();
        table.getSelectionModel().clearSelection();
        table.getItems().setAll(live.queries());
        table.sort();
        if (selected != null) {
            live.queries().stream()
                    .filter(selected::isSameRunAs)
                    .findFirst()
                    .ifPresent(table.getSelectionModel()::select);
        }
    }
}
