package org.shardscope.app.operations.workflow;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.operations.workflow.CopyFields.Offered;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.client.admin.workflow.CopyOptions;
import org.shardscope.client.admin.workflow.NewWorkflow;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.engine.catalog.schema.Column;
import vschema.Vschema;

/** The forms that describe a new workflow. */
final class NewWorkflowForms {
    private static final String VERB = "Start workflow";
    private static final String UNTIL_SWITCHED = " Queries stay where they are until you switch the traffic.";

    private final AdminWorkspace workspace;
    private final Consumer<String> onStarted;
    private final Runnable onChange;

    /** {@code onStarted} gets the id of a workflow that is being created. */
    NewWorkflowForms(AdminWorkspace workspace, Consumer<String> onStarted, Runnable onChange) {
        this.workspace = workspace;
        this.onStarted = onStarted;
        this.onChange = onChange;
    }

    private FormField.Choice<String> keyspaceChoice(FormModel form, String id, String label) {
        FormField.Choice<String> choice = form.choice(id, label, List.copyOf(workspace.keyspaceNames()), name -> name);
        choice.choose(workspace.keyspaceProperty().get());
        return choice;
    }

    private Offered offered(Offered wanted) {
        return workspace.capabilities().takesCopyOptions() ? wanted : Offered.NONE;
    }

    /** Blocks. */
    private Action starting(NewWorkflow workflow, String consequence) throws ClusterException {
        workspace.admin().workflows().requireCells(workflow.options().cells());
        return new Action(
                        "Start workflow " + workflow.id(),
                        consequence + CopyFields.describe(workflow.options()),
                        VERB,
                        _ -> {
                            workspace.tasks().foreground().execute(() -> onStarted.accept(workflow.id()));
                            workspace.admin().workflows().create(workflow);
                            return "It began to copy. The list shows how it goes.";
                        })
                .thatOnlyStarts();
    }

    void reshard() {
        FormModel form = new FormModel("Reshard", VERB).harmless();
        FormField.Choice<String> keyspace = keyspaceChoice(form, "workflow-keyspace", "Keyspace");
        FormField.Text sources = form.text("source-shards", "From shards", "");
        FormField.Text targets = form.text("target-shards", "To shards", "");
        CopyFields copy = new CopyFields(form, "Workflow name", "reshard", offered(Offered.SOURCES_AND_DDL));
        keyspace.onChoice(chosen -> suggest(workspace.keyspace(chosen), sources, targets));
        form.explain(() -> "Serving now: "
                + Words.list(workspace.keyspace(keyspace.get().orElse("")).servingShards().stream()
                        .map(Shard::name)
                        .toList())
                + ".");
        boolean startsServers = workspace.capabilities().managesServers();
        workspace
                .actions()
                .proposeChecked(
                        form,
                        () -> {
                            List<String> from = ReshardLayout.names(sources.get());
                            List<String> to = ReshardLayout.names(targets.get());
                            ReshardLayout.check(workspace.keyspace(keyspace.chosen()), from, to, !startsServers);
                            var reshard =
                                    new NewWorkflow.Reshard(keyspace.chosen(), copy.name(), from, to, copy.options());
                            return () -> starting(
                                    reshard,
                                    (startsServers ? "Servers are started for the new shards. " : "")
                                            + "The rows of %s are copied to %s, and kept current."
                                                    .formatted(Words.list(from), Words.list(to))
                                            + UNTIL_SWITCHED);
                        },
                        _ -> onChange.run());
    }

    /** The shards that wait for rows and those that they overlap, or else a split of the first shard. */
    private static void suggest(Keyspace keyspace, FormField.Text sources, FormField.Text targets) {
        List<String> waiting = keyspace.shards().stream()
                .filter(shard -> !shard.serving())
                .map(Shard::name)
                .toList();
        Stream<String> serving = keyspace.servingShards().stream().map(Shard::name);
        List<String> from = waiting.isEmpty()
                ? serving.limit(1).toList()
                : serving.filter(shard -> ReshardLayout.overlaps(shard, waiting))
                        .toList();
        sources.set(String.join(", ", from));
        targets.set(String.join(
                ", ", waiting.isEmpty() && !from.isEmpty() ? ReshardLayout.halves(from.getFirst()) : waiting));
    }

    void moveTables() {
        workspace.prepare(() -> workspace.admin().vschemas().all(), vschemas -> {
            List<String> unsharded = workspace.keyspaceNames().stream()
                    .filter(name -> !vschemas.getOrDefault(name, Vschema.Keyspace.getDefaultInstance())
                            .getSharded())
                    .toList();
            moveTables(unsharded);
        });
    }

    private void moveTables(List<String> unsharded) {
        FormModel form = new FormModel("Move tables", VERB).harmless();
        FormField.Choice<String> source = keyspaceChoice(form, "source-keyspace", "From keyspace");
        FormField.Several tables = form.several("move-tables", "Tables", List.of());
        FormField.Choice<String> target = form.choice("workflow-keyspace", "To keyspace", List.of(), name -> name);
        FormField.Choice<String> shardBy = form.choice(
                "shard-by",
                "Shard by",
                List.of(""),
                column -> column.isEmpty() ? "Each table's own key" : column + ", where a table has it");
        FormField.Choice<String> home = form.choice("sequence-keyspace", "New sequences in", unsharded, name -> name);
        CopyFields copy = new CopyFields(form, "Workflow name", "move", offered(Offered.SOURCES_AND_DDL));
        var toShards = Bindings.createBooleanBinding(
                () -> target.get().filter(name -> !unsharded.contains(name)).isPresent(), target.valueProperty());
        shardBy.shownProperty().bind(toShards);
        home.shownProperty().bind(toShards.map(sharded -> sharded && !unsharded.isEmpty()));
        source.onChoice(name -> {
            target.offer(workspace.keyspaceNames().stream()
                    .filter(other -> !other.equals(name))
                    .toList());
            if (unsharded.contains(name)) {
                home.choose(name);
            }
        });
        List<TableDefinition> known = new ArrayList<>();
        offerTables(source, found -> {
            known.clear();
            known.addAll(found);
            tables.offer(found.stream().map(TableDefinition::name).toList());
        });
        tables.valueProperty().subscribe(chosen -> shardBy.offer(shardingColumns(known, chosen)));
        form.explain(() -> target.choices().isEmpty()
                ? "There is no other keyspace to move tables to."
                : "Choose the tables. They are checked before anything is made.");
        workspace
                .actions()
                .proposeChecked(
                        form,
                        () -> {
                            tables.require(!tables.get().isEmpty(), "");
                            MoveWish wish = new MoveWish(
                                    copy.name(),
                                    source.chosen(),
                                    target.chosen(),
                                    tables.get(),
                                    shardBy.chosen(),
                                    toShards.get() ? home.get().orElse("") : "");
                            CopyOptions options = copy.options();
                            return () -> moving(wish, options);
                        },
                        _ -> onChange.run());
    }

    /** First the empty name, which stands for each table's own key. */
    private static List<String> shardingColumns(List<TableDefinition> known, List<String> chosen) {
        return Stream.concat(
                        Stream.of(""),
                        known.stream()
                                .filter(table -> chosen.contains(table.name()))
                                .flatMap(table -> MovePlanner.parse(table.definition()).stream())
                                .flatMap(table -> table.columns().stream())
                                .filter(MovePlanner::canShardBy)
                                .map(Column::name)
                                .distinct())
                .toList();
    }

    private Action moving(MoveWish wish, CopyOptions options) throws ClusterException, InvalidEntry {
        MovePlanner.MovePlan plan = MovePlanner.plan(
                wish, MoveFacts.read(workspace.admin(), workspace.topology().current(), wish));
        var move = new NewWorkflow.MoveTables(
                wish.target(), wish.name(), wish.source(), wish.tables(), plan.groundwork(), options);
        String consequence = "These tables are copied from %s to %s, and kept current: %s."
                        .formatted(wish.source(), wish.target(), Words.list(wish.tables()))
                + UNTIL_SWITCHED;
        if (!plan.groundwork().after().equals(plan.groundwork().before())) {
            consequence +=
                    " The VSchema of " + wish.target() + " gets their entries, once routing rules hold their names.";
        }
        if (!plan.groundwork().sequences().isEmpty()) {
            consequence += " Sequences are made for their ids, and set beyond the last id when writes are switched.";
        }
        return starting(move, consequence).withWarnings(plan.warnings()).withDetails(String.join("\n", plan.steps()));
    }

    void lookupVindex() {
        FormModel form = new FormModel("Backfill a lookup vindex", VERB).harmless();
        FormField.Choice<String> source = keyspaceChoice(form, "source-keyspace", "Keyspace");
        FormField.Choice<TableDefinition> table =
                form.choice("lookup-table", "Table", List.of(), TableDefinition::name);
        FormField.Choice<String> column = form.choice("lookup-column", "Column", List.of(), each -> each);
        FormField.Check unique = form.check("lookup-unique", "Each value is in one row at most", false);
        FormField.Choice<String> target = keyspaceChoice(form, "workflow-keyspace", "Its table goes in");
        CopyFields copy = new CopyFields(form, "Vindex name", "", offered(Offered.SOURCES));
        Runnable suggestName = () -> copy.suggestName(table.get()
                .flatMap(owner -> column.get().map(name -> owner.name() + "_" + name + "_lookup"))
                .orElse(""));
        table.valueProperty().subscribe(owner -> {
            column.offer(owner.map(TableDefinition::columns).orElse(List.of()));
            suggestName.run();
        });
        column.valueProperty().subscribe(suggestName);
        offerTables(source, table::offer);
        form.explain(() -> "A lookup vindex lets a query on this column go to the right shards rather than to all.");
        workspace
                .actions()
                .proposeChecked(
                        form,
                        () -> {
                            var owner = new NewWorkflow.Column(
                                    source.chosen(), table.chosen().name(), column.chosen());
                            var lookup = new NewWorkflow.LookupVindex(
                                    target.chosen(), copy.name(), owner, unique.get(), copy.options());
                            return () -> starting(
                                    lookup,
                                    "The table %s is created and filled from %s.%s. From now on each write to %2$s also writes to it. Queries use it once you complete the workflow."
                                            .formatted(lookup.id(), owner.table(), owner.name()));
                        },
                        _ -> onChange.run());
    }

    /** Reads the tables of whichever keyspace is chosen. */
    private void offerTables(FormField.Choice<String> keyspace, Consumer<List<TableDefinition>> offer) {
        BackgroundTask reading = workspace.tasks().newTask();
        keyspace.onChoice(name -> {
            offer.accept(List.of());
            reading.run(
                    () -> workspace.admin().schemas().baseTables(workspace.keyspace(name)),
                    offer,
                    failure -> workspace
                            .context()
                            .dialogs()
                            .error("The tables of " + name + " could not be read", failure));
        });
    }
}
