package org.shardscope.app.operations;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import javafx.beans.value.ObservableValue;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.client.admin.StuckTransaction;
import org.shardscope.client.admin.StuckTransaction.Branch;
import org.shardscope.client.admin.StuckTransaction.Decision;
import org.shardscope.client.admin.Transactions;

/** The keyspace's unresolved distributed transactions, and the chosen one's part on each shard. */
final class TransactionsViewModel {
    private final Actions actions;
    private final Transactions transactions;
    private final TransactionPlans plans;
    private final Polled<List<StuckTransaction>> stuck;
    private final Polled<List<Branch>> branches;

    TransactionsViewModel(AdminWorkspace workspace) {
        actions = workspace.actions();
        transactions = workspace.admin().transactions();
        plans = new TransactionPlans(
                transactions,
                workspace.capabilities(),
                workspace.context().connection().dataFolder().resolve("transactions"));
        stuck = new Polled<>(workspace.tasks());
        branches = new Polled<>(workspace.tasks());
        workspace.keyspaceProperty().subscribe(name -> stuck.readFrom(() -> transactions.stuck(name)));
    }

    Polled<List<StuckTransaction>> stuck() {
        return stuck;
    }

    void choose(Optional<StuckTransaction> chosen) {
        chosen.ifPresentOrElse(
                transaction -> branches.readFrom(() -> transactions.branches(transaction)), branches::clear);
    }

    ObservableValue<String> details() {
        return branches.stateProperty()
                .map(state -> state.value()
                        .map(TransactionsViewModel::describe)
                        .or(state::failure)
                        .orElse(""));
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

    /** Where concluding would undo a decision to commit, completing it is offered first. */
    void resolve(StuckTransaction transaction) {
        FormModel form = new FormModel("Resolve transaction " + transaction.id(), "Resolve");
        Optional<FormField.Choice<Boolean>> commit =
                plans.concludingMayLoseIt(transaction) && transaction.decision() == Decision.COMMIT
                        ? Optional.of(form.choice(
                                "resolution",
                                "How",
                                List.of(true, false),
                                complete -> complete
                                        ? "Complete it, as was decided"
                                        : "Roll back the rest, and leave it half applied"))
                        : Optional.empty();
        Actions.Entries<Callable<Action>> entries =
                () -> commit.flatMap(FormField::get).orElse(false)
                        ? () -> plans.complete(transaction, transactions.branches(transaction))
                        : () -> plans.conclude(transaction, transactions.branches(transaction));
        actions.proposeChecked(form, entries, _ -> stuck.refresh());
    }

    void tick() {
        stuck.tick();
        branches.tick();
    }
}
