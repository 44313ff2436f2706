package org.shardscope.app.balance;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.actions.ActivityBar;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.balance.scheduler.Condition;
import org.shardscope.app.balance.scheduler.ShardLoad;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.keyrange.KeyRangeBar;
import org.shardscope.app.ui.table.TableColumns;

/** The scheduler, as a tab. Once it has been shown it goes on watching. */
public final class BalanceScreen implements AdminPane {
    private static final double COLUMN_WIDTH = 92;

    private final Actions actions;
    private final BalanceViewModel model;
    private final KeyRangeBar bar = new KeyRangeBar();
    private final TableView<Condition> table = new TableView<>();
    private final VBox root;
    private final Lifetime lifetime;
    private boolean watching;

    public BalanceScreen(ScreenContext context) {
        actions = new Actions(context);
        model = new BalanceViewModel(context, actions);
        ComboBox<@Nullable String> keyspace = new ComboBox<>();
        keyspace.setAccessibleText("Keyspace");
        Bindings.bindContent(keyspace.getItems(), model.keyspaces());
        keyspace.valueProperty().bindBidirectional(model.keyspaceProperty());
        bar.setOnChosen(model::choose);
        HBox top = new HBox(keyspace, Layouts.growing(bar));
        top.getStyleClass().add("balance-top");

        Panel shards =
                new Panel("Shards", table(), new Spacer(), Widgets.muted("Load on each primary; sizes are estimates"));
        shards.setId("balance-shards");
        Panel proposal = new ProposalPanel(model).view();
        proposal.setPrefWidth(0);
        HBox panels = new HBox(10, shards, Layouts.growing(proposal));
        panels.setMinHeight(0);
        root = new VBox(10, top, Layouts.growing(panels), new ActivityBar(actions));
        root.getStylesheets().add(Look.resource(BalanceScreen.class, "balance.css"));

        model.conditionsProperty().subscribe(_ -> showShards());
        model.chosenShardProperty().subscribe(_ -> showChoice());
        lifetime = context.lifetime();
    }

    private Node table() {
        table.getStyleClass().add(Styles.DENSE);
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        table.getColumns()
                .addAll(List.of(
                        TableColumns.text(
                                "Shard",
                                COLUMN_WIDTH,
                                condition -> condition.load().shard().name()),
                        figure("Size", load -> load.size().map(size -> Condition.size((double) size.bytes()))),
                        figure("Rows", load -> load.size().map(size -> Words.number((double) size.rows(), 0))),
                        figure("Queries/s", load -> load.queriesPerSecond().map(rate -> Words.number(rate, 0))),
                        TableColumns.text("State", COLUMN_WIDTH, BalanceScreen::state)));
        table.getSelectionModel().selectedItemProperty().subscribe((_, condition) -> {
            if (condition != null) {
                model.choose(condition.load().shard().name());
            }
        });
        model.problemProperty()
                .subscribe(problem -> table.setPlaceholder(
                        problem.isEmpty()
                                ? StateView.loading("Waiting for shards to measure", "")
                                : StateView.error("The shards cannot be measured", problem)));
        return table;
    }

    private static TableColumn<Condition, ShardLoad> figure(String title, Function<ShardLoad, Optional<String>> text) {
        return TableColumns.figure(
                title, COLUMN_WIDTH, Condition::load, load -> text.apply(load).orElse("–"));
    }

    private static String state(Condition condition) {
        return switch (condition.kind()) {
            case FINE -> "Fine";
            case UNKNOWN -> condition.load().problem().isEmpty() ? "Measuring" : "No answer";
            case OVERSIZED -> "Oversized";
            case HOT -> "Hot";
        };
    }

    private void showShards() {
        table.getSelectionModel().clearSelection();
        table.getItems().setAll(model.conditionsProperty().get());
        showChoice();
    }

    private void showChoice() {
        String chosen = model.chosenShardProperty().get();
        List<Condition> conditions = model.conditionsProperty().get();
        bar.show(
                conditions.stream().map(condition -> segment(condition, chosen)).toList(), List.of());
        conditions.stream()
                .filter(condition -> condition.load().shard().name().equals(chosen))
                .findFirst()
                .ifPresent(table.getSelectionModel()::select);
    }

    private static KeyRangeBar.Segment segment(Condition condition, String chosen) {
        String name = condition.load().shard().name();
        return condition.needsSplit()
                ? new KeyRangeBar.Segment(name, state(condition), Tone.WARNING)
                : new KeyRangeBar.Segment(name, "", name.equals(chosen) ? Tone.ACCENT : Tone.NEUTRAL);
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void shown() {
        model.measure();
        if (!watching) {
            watching = true;
            lifetime.repeat(Duration.ofSeconds(2), Duration.ofSeconds(5), model::measure);
        }
    }

    @Override
    public Optional<String> unsavedWork() {
        return actions.unfinished();
    }

    @Override
    public boolean showsOneKeyspace() {
        return false;
    }
}
