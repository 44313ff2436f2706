package org.shardscope.app.operations;

import atlantafx.base.controls.Spacer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import javafx.scene.Node;
import javafx.scene.control.TextArea;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.admin.StuckTransaction;
import org.shardscope.client.admin.StuckTransaction.Branch;
import org.shardscope.client.admin.StuckTransaction.Decision;
import org.shardscope.client.admin.Transactions;

/** The keyspace's unresolved distributed transactions, and the chosen one's part on each shard. */
final class TransactionsPane implements AdminPane {
    private final AdminWorkspace workspace;
    private final Polled<List<StuckTransaction>> stuck;
    private final Polled<List<Branch>> branches;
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
        this.workspace = workspace;
        stuck = new Polled<>(workspace.tasks());
        branches = new Polled<>(workspace.tasks());
        list.follow(
                stuck,
                all -> all,
                StateView.empty(
                        Feather.CHECK_CIRCLE,
                        "No transaction is stuck",
                        "A transaction across shards is listed once it has been unresolved for "
                                + Words.span(Transactions.STUCK_AFTER) + "."));
        workspace
                .keyspaceProperty()
                .subscribe(name ->
                        stuck.readFrom(() -> workspace.admin().transactions().stuck(name)));
        list.selectedProperty()
                .subscribe(chosen -> chosen.ifPresentOrElse(
                        transaction -> branches.readFrom(
                                () -> workspace.admin().transactions().branches(transaction)),
                        branches::clear));
        TextArea details = Widgets.readable("branches");
        branches.stateProperty()
                .subscribe(state -> Widgets.update(
                        details,
                        state.value()
                                .map(TransactionsPane::describe)
                                .or(state::failure)
                                .orElse("")));
        Panel chosen = new Panel(
                "By shard", details, new Spacer(), list.button("conclude", "Conclude…", _ -> true, this::conclude));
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

    private static String describe(List<Branch> branches) {
        return branches.stream()
                .map(branch -> branch.shard() + ": "
                        + (branch.state().isEmpty()
                                ? "nothing is prepared"
                                : branch.state().toLowerCase(Locale.ROOT))
                        + (branch.message().isEmpty() ? "" : " (" + branch.message() + ")")
                        + branch.statements().stream()
                                .map(sql -> "\n  " + sql + ";")
                                .collect(Collectors.joining()))
                .collect(Collectors.joining("\n"));
    }

    static String consequence(StuckTransaction transaction, boolean local) {
        String shards = Words.list(transaction.participants());
        if (transaction.decision() == Decision.UNDECIDED || transaction.decision() == Decision.ROLLBACK) {
            return "It is rolled back on " + shards + ", which frees the rows that it has locked.";
        }
        return local
                ? "It is carried out as it was decided, on " + shards + "."
                : "Some of " + shards
                        + " may have committed it already. Vitess rolls it back on the others, so it would"
                        + " stay half applied. Copy its statements from this screen first, and run the missing ones by hand.";
    }

    private void conclude(StuckTransaction transaction) {
        Action action = new Action(
                "Conclude transaction " + transaction.id(),
                consequence(transaction, workspace.capabilities().managesServers()),
                "Conclude",
                Action.doing(() -> workspace.admin().transactions().conclude(transaction), "It is concluded."));
        workspace.actions().perform(action, _ -> stuck.refresh());
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void tick() {
        stuck.tick();
        branches.tick();
    }
}
