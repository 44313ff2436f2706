package org.shardscope.app.balance;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import javafx.util.Duration;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.actions.ActivityBar;
import org.shardscope.app.balance.scheduler.Condition;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.keyrange.KeyRangeBar;

/** The scheduler, as a tab. Once it has been shown it goes on watching. */
public final class BalanceScreen implements Screen {
    private static final Duration FIRST_INTERVAL = Duration.seconds(2);
    private static final Duration INTERVAL = Duration.seconds(5);

    private final Actions actions;
    private final BalanceViewModel model;
    private final KeyRangeBar bar = new KeyRangeBar();
    private final TableView<Condition> table = new TableView<>();
    private final Timeline polling = new Timeline();
    private final VBox root;

    public BalanceScreen(ScreenContext context) {
        actions = new Actions(context);
        model = new BalanceViewModel(context.connection(), actions, context.tasks());
        ComboBox<@Nullable String> keyspace = new ComboBox<>();
        keyspace.setAccessibleText("Keyspace");
        Bindings.bindContent(keyspace.getItems(), model.keyspaces());
        keyspace.valueProperty().bindBidirectional(model.keyspaceProperty());
        bar.setOnChosen(model::choose);
        HBox.setHgrow(bar, Priority.ALWAYS);
        HBox top = new HBox(keyspace, bar);
        top.getStyleClass().add("balance-top");

        Panel shards =
                new Panel("Shards", table(), new Spacer(), Widgets.muted("Load on each primary; sizes are estimates"));
        shards.setId("balance-shards");
        Panel proposal = new ProposalPanel(model).view();
        proposal.setPrefWidth(0);
        HBox.setHgrow(proposal, Priority.ALWAYS);
        HBox panels = new HBox(10, shards, proposal);
        panels.setMinHeight(0);
        VBox.setVgrow(panels, Priority.ALWAYS);
        root = new VBox(10, top, panels, new ActivityBar(actions));
        root.getStylesheets().add(Look.resource(BalanceScreen.class, "balance.css"));

        model.conditionsProperty().subscribe(_ -> showShards());
        model.chosenShardProperty().subscribe(_ -> showChoice());
        polling.getKeyFrames().add(new KeyFrame(INTERVAL, _ -> model.measure()));
        polling.setCycleCount(Animation.INDEFINITE);
    }

    private Node table() {
        table.getStyleClass().add(Styles.DENSE);
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        column("Shard", false, condition -> condition.load().shard().name());
        column(
                "Size",
                true,
                condition -> condition
                        .load()
                        .size()
                        .map(size -> Condition.size((double) size.bytes()))
                        .orElse("–"));
        column(
                "Rows",
                true,
                condition -> condition
                        .load()
                        .size()
                        .map(size -> Words.number((double) size.rows(), 0))
                        .orElse("–"));
        column(
                "Queries/s",
                true,
                condition -> condition
                        .load()
                        .queriesPerSecond()
                        .map(rate -> Words.number(rate, 0))
                        .orElse("–"));
        column("State", false, BalanceScreen::state);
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

    private void column(String title, boolean numeric, Function<Condition, String> text) {
        TableColumn<Condition, String> column = new TableColumn<>(title);
        column.setCellValueFactory(cell -> new ReadOnlyStringWrapper(text.apply(cell.getValue())));
        column.setSortable(false);
        column.setPrefWidth(92);
        if (numeric) {
            column.getStyleClass().add("numeric");
        }
        table.getColumns().add(column);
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
        polling.playFrom(INTERVAL.subtract(FIRST_INTERVAL));
    }

    @Override
    public Optional<String> unsavedWork() {
        return actions.unfinished();
    }

    @Override
    public void close() {
        polling.stop();
        model.close();
    }
}
