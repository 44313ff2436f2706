package org.shardscope.app.operations;

import atlantafx.base.controls.Spacer;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.TextArea;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.admin.StuckTransaction;
import org.shardscope.client.admin.StuckTransaction.Decision;
import org.shardscope.client.admin.Transactions;

/** The keyspace's unresolved distributed transactions, and the chosen one's part on each shard. */
final class TransactionsPane implements AdminPane {
    private final TransactionsViewModel model;
    private final Rows<StuckTransaction> list = new Rows<StuckTransaction>("transactions", StuckTransaction::id)
            .wide("Transaction", 360, StuckTransaction::id)
            .status("Decision", 150, transaction -> status(transaction.decision()))
            .text(
                    "Began",
                    160,
                    transaction -> transaction.began().map(Words::moment).orElse("Unknown"))
            .wide("Shards", 360, transaction -> String.join(", ", transaction.participants()));
    private final VBox root;

    TransactionsPane(AdminWorkspace workspace) {
        model = new TransactionsViewModel(workspace);
        list.follow(
                model.stuck(),
                all -> all,
                StateView.empty(
                        Feather.CHECK_CIRCLE,
                        "No transaction is stuck",
                        "A transaction across shards is listed once it has been unresolved for "
                                + Words.span(Transactions.STUCK_AFTER) + "."));
        list.selectedProperty().subscribe(model::choose);
        TextArea details = Widgets.readable("branches");
        model.details().subscribe(text -> Widgets.update(details, text));
        Panel chosen = new Panel(
                "By shard", details, new Spacer(), list.button("conclude", "Resolve…", _ -> true, model::resolve));
        Widgets.showWhile(chosen, list.selectedProperty().map(Optional::isPresent));
        root = Layouts.column(Layouts.even(new Panel("Stuck transactions", list.view())), Layouts.even(chosen));
    }

    private static Status status(Decision decision) {
        return switch (decision) {
            case UNDECIDED -> new Status("Undecided", Tone.WARNING);
            case COMMIT -> new Status("Commit", Tone.DANGER);
            case ROLLBACK -> new Status("Roll back", Tone.WARNING);
            case UNKNOWN -> new Status("Unknown", Tone.DANGER);
        };
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void tick() {
        model.tick();
    }
}
