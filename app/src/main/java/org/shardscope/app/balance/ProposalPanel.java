package org.shardscope.app.balance;

import atlantafx.base.theme.Styles;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.balance.BalanceViewModel.Chosen;
import org.shardscope.app.balance.BalanceViewModel.Failed;
import org.shardscope.app.balance.BalanceViewModel.Proposed;
import org.shardscope.app.balance.BalanceViewModel.Sampling;
import org.shardscope.app.balance.scheduler.Condition;
import org.shardscope.app.balance.scheduler.SplitProposal;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Widgets;

/** The chosen shard's keys, and where to split it. */
final class ProposalPanel {
    private final BalanceViewModel model;
    private final BorderPane body = new BorderPane();

    ProposalPanel(BalanceViewModel model) {
        this.model = model;
        body.setMinSize(0, 0);
        model.stateProperty().subscribe(this::show);
    }

    Panel view() {
        return new Panel("Proposal", body);
    }

    private void show(BalanceViewModel.State state) {
        body.setBottom(state instanceof Proposed(Condition _, SplitProposal proposal) ? buttons(proposal) : null);
        body.setCenter(
                switch (state) {
                    case BalanceViewModel.Phase.NOTHING_CHOSEN ->
                        StateView.empty(
                                Feather.SCISSORS,
                                "No proposal",
                                "A hot or oversized shard appears here by itself. Choose any shard to see where it could be split.");
                    case Chosen(Condition condition) ->
                        StateView.empty(
                                        Feather.SCISSORS,
                                        "Shard " + condition.load().shard().name(),
                                        condition.reason())
                                .withAction("Find a split point", Feather.SEARCH, model::propose);
                    case Sampling(Condition condition) ->
                        StateView.loading(
                                "Sampling the keys of "
                                        + condition.load().shard().name(),
                                condition.reason());
                    case Failed(Condition _, String reason) ->
                        StateView.error("No proposal", reason)
                                .withAction("Try again", Feather.REFRESH_CW, model::propose);
                    case Proposed(Condition condition, SplitProposal proposal) -> details(condition, proposal);
                });
    }

    private static Node details(Condition condition, SplitProposal proposal) {
        Label title = Widgets.wrapped(proposal.title(), "state-title");
        title.setId("proposal-title");
        Label finding = Widgets.wrapped((condition.needsSplit() ? condition.reason() + " " : "") + proposal.finding());
        finding.setId("proposal-finding");
        VBox box = new VBox(title, finding);
        box.getStyleClass().add("proposal");
        String caption = "";
        if (!proposal.distribution().isEmpty()) {
            KeyHistogram histogram = new KeyHistogram(proposal);
            box.getChildren().add(Layouts.growing(histogram));
            caption = "The " + proposal.measure() + " by keyspace id. ";
        }
        Label notes = Widgets.wrapped(caption + String.join(" ", proposal.notes()), Styles.TEXT_MUTED);
        notes.setId("proposal-notes");
        box.getChildren().add(notes);
        ScrollPane scroller = Layouts.scrolling(box);
        scroller.setFitToHeight(true);
        return scroller;
    }

    private Node buttons(SplitProposal proposal) {
        Button again = Widgets.button("Sample again", Feather.REFRESH_CW, model::propose);
        HBox row = new HBox(again);
        row.getStyleClass().add("proposal-buttons");
        row.disableProperty().bind(model.applyingProperty());
        if (proposal.split().isPresent() && model.canApply()) {
            Button apply = Widgets.button("Split the shard", Feather.SCISSORS, model::apply);
            apply.setId("apply-split");
            apply.getStyleClass().add(Styles.ACCENT);
            row.getChildren().addFirst(apply);
        } else if (proposal.split().isPresent()) {
            Button copy =
                    Widgets.button("Copy the command", Feather.COPY, () -> Widgets.copyToClipboard(proposal.command()));
            copy.setId("copy-split");
            row.getChildren().addFirst(copy);
            row.getChildren().add(Widgets.wrapped("Give the new shards their tablets first.", Styles.TEXT_MUTED));
        }
        return row;
    }
}
