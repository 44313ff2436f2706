package org.shardscope.app.operations;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.shardscope.app.actions.Action;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.Capabilities;
import org.shardscope.client.admin.StuckTransaction;
import org.shardscope.client.admin.StuckTransaction.Branch;
import org.shardscope.client.admin.StuckTransaction.Decision;
import org.shardscope.client.admin.Transactions;

/**
 * Says what ending a stuck transaction would do, as an action that does it. Its statements hold customers' values, so
 * they go into a private file in {@code folder}, and never into the action's text, which is logged.
 */
record TransactionPlans(Transactions transactions, Capabilities capabilities, Path folder) {
    private static final String BY_ITSELF =
            "vtgate commits it there by itself, once it is older than the tablets' --twopc-abandon-age (15 min by default).";

    /** Whether concluding it would undo part of what was, or may have been, decided. */
    boolean concludingMayLoseIt(StuckTransaction transaction) {
        return !capabilities.concludesAsDecided() && !rollsBack(transaction);
    }

    private static boolean rollsBack(StuckTransaction transaction) {
        return transaction.decision() == Decision.UNDECIDED || transaction.decision() == Decision.ROLLBACK;
    }

    Action complete(StuckTransaction transaction, List<Branch> branches) throws InvalidEntry {
        List<String> failed = shards(branches, Branch::failed);
        List<String> prepared = shards(branches, Branch::prepared);
        InvalidEntry.unless(
                !failed.isEmpty() || prepared.isEmpty(),
                "It is prepared on " + Words.list(prepared) + ", and needs nothing from you. " + BY_ITSELF);
        Path file = file(transaction);
        String consequence = failed.isEmpty()
                ? "Every shard has committed it. Only its record is removed."
                : "Its statements are saved in this file. They then run on %s, where Vitess gave up committing them, in one transaction on each shard."
                        .formatted(Words.list(failed));
        List<String> warnings = new ArrayList<>();
        if (!failed.isEmpty()) {
            warnings.add("Its rows on " + Words.list(failed)
                    + " have not been locked since it failed there. The statements act on them as they are now.");
        }
        if (!prepared.isEmpty()) {
            warnings.add("It stays prepared on " + Words.list(prepared) + ". " + BY_ITSELF);
        }
        return new Action("Complete transaction " + transaction.id(), consequence, "Complete", _ -> {
                    List<String> left = transactions.complete(transaction, file);
                    return left.isEmpty()
                            ? "It is committed on every shard."
                            : "It waits for vtgate on " + Words.list(left)
                                    + ", and is committed on the others. Resolve it again afterwards, to remove its record.";
                })
                .withWarnings(warnings)
                .withDetails(failed.isEmpty() ? "" : file.toString());
    }

    Action conclude(StuckTransaction transaction, List<Branch> branches) {
        Path file = file(transaction);
        String shards = Words.list(transaction.participants());
        List<String> holding = shards(branches, branch -> !branch.statements().isEmpty());
        boolean loses = concludingMayLoseIt(transaction);
        String consequence = rollsBack(transaction)
                ? "It is rolled back on " + shards + ", which frees the rows that it has locked."
                : loses
                        ? "It is rolled back wherever it has not committed, which frees the rows that it has locked."
                        : "It is carried out as it was decided, on " + shards + ".";
        return new Action(
                        "Conclude transaction " + transaction.id(),
                        consequence + (holding.isEmpty() ? "" : " Its statements are saved first, in this file."),
                        loses ? "Roll back the rest" : "Conclude",
                        _ -> "It is concluded."
                                + (transactions.conclude(transaction, file)
                                        ? " Its statements are in " + file + "."
                                        : ""))
                .withWarnings(
                        loses && !holding.isEmpty()
                                ? List.of("It stays half applied: " + Words.list(holding)
                                        + " will lack what the other shards have committed.")
                                : List.of())
                .withDetails(holding.isEmpty() ? "" : file.toString());
    }

    private static List<String> shards(List<Branch> branches, Predicate<Branch> wanted) {
        return branches.stream().filter(wanted).map(Branch::shard).toList();
    }

    /** Each attempt has its own, so that none overwrites statements that the cluster has forgotten since. */
    private Path file(StuckTransaction transaction) {
        return folder.resolve(transaction.id().replaceAll("[^\\w-]", "_") + "-" + System.currentTimeMillis() + ".sql");
    }
}
