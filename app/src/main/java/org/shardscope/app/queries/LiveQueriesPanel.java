package org.shardscope.app.queries;

import static org.shardscope.app.ui.table.TableColumns.figure;
import static org.shardscope.app.ui.table.TableColumns.fixed;
import static org.shardscope.app.ui.table.TableColumns.sortable;
import static org.shardscope.app.ui.table.TableColumns.text;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableView;
import javafx.scene.control.Tooltip;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.client.plan.LiveQuery;
import org.shardscope.client.plan.QueryActivity.Live;

/** The statements that are running, the longest first. The selection follows a statement, not a row. */
final class LiveQueriesPanel {
    private final TableView<LiveQuery> table = new TableView<>();
    private final Label incomplete = Widgets.badge("Incomplete", Tone.WARNING);
    private final Panel panel;

    LiveQueriesPanel(LiveQueriesViewModel model, SqlOpener opener) {
        table.setId("live-queries");
        table.getStyleClass().add(Styles.DENSE);
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.getColumns()
                .addAll(List.of(
                        StatementColumn.of(LiveQuery::sql),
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
                Feather.EXTERNAL_LINK,
                query -> opener.open(query.sql(), query.shard().replace('/', ':')));
        Button kill = command("kill-query", "Kill", Feather.X_OCTAGON, model::kill);
        kill.getStyleClass().addAll(Styles.DANGER, Styles.BUTTON_OUTLINED);
        panel = new Panel(
                "Running now", table, Widgets.muted("as each tablet has it"), incomplete, new Spacer(), open, kill);
        model.liveProperty().subscribe(this::show);
    }

    Node view() {
        return panel;
    }

    private Button command(String id, String text, Ikon icon, Consumer<LiveQuery> action) {
        Button button = Widgets.button(
                text, icon, () -> action.accept(table.getSelectionModel().getSelectedItem()));
        button.setId(id);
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
