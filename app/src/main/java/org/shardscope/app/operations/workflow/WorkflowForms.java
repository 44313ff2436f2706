package org.shardscope.app.operations.workflow;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.Form;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.client.admin.workflow.NewWorkflow;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;

/** The forms that describe a new workflow. */
final class WorkflowForms {
    private final AdminWorkspace workspace;
    private final Node anchor;
    private final Consumer<NewWorkflow> onEntered;

    WorkflowForms(AdminWorkspace workspace, Node anchor, Consumer<NewWorkflow> onEntered) {
        this.workspace = workspace;
        this.anchor = anchor;
        this.onEntered = onEntered;
    }

    static String consequence(NewWorkflow workflow) {
        return switch (workflow) {
            case NewWorkflow.Reshard reshard ->
                "The rows of %s are copied to %s, and kept current. Queries stay where they are until you switch the traffic."
                        .formatted(Words.list(reshard.sources()), Words.list(reshard.targets()));
            case NewWorkflow.MoveTables move ->
                "These tables are copied from %s to %s, and kept current: %s. Queries stay where they are until you switch the traffic."
                        .formatted(move.sourceKeyspace(), move.keyspace(), Words.list(move.tables()));
            case NewWorkflow.LookupVindex lookup ->
                "The table %s.%s is created and filled from %s.%s. From now on each write to %3$s also writes to it. Queries use it once you complete the workflow."
                        .formatted(
                                lookup.keyspace(),
                                lookup.name(),
                                lookup.column().table(),
                                lookup.column().name());
        };
    }

    private ComboBox<String> keyspaceChoice(Form form, String id, String name, String initial) {
        ComboBox<String> choice = form.choice(id, name, workspace.keyspaceNames(), keyspace -> keyspace);
        choice.setValue(initial);
        return choice;
    }

    void reshard() {
        Form form = new Form(anchor, "Reshard");
        ComboBox<String> keyspace = keyspaceChoice(
                form,
                "workflow-keyspace",
                "Keyspace",
                workspace.keyspaceProperty().get());
        TextField sources = form.text("source-shards", "From shards", "");
        TextField targets = form.text("target-shards", "To shards", "");
        TextField name = form.text("workflow-name", "Workflow name", "reshard");
        keyspace.valueProperty().subscribe(chosen -> suggest(workspace.keyspace(chosen), sources, targets));
        form.explain(() -> "Serving now: "
                + Words.list(workspace.keyspace(keyspace.getValue()).servingShards().stream()
                        .map(Shard::name)
                        .toList())
                + (workspace.capabilities().managesServers() ? ". Servers are started for the new shards." : "."));
        form.ask(() -> {
                    List<String> from = ReshardLayout.names(sources.getText());
                    List<String> to = ReshardLayout.names(targets.getText());
                    ReshardLayout.check(
                            workspace.keyspace(keyspace.getValue()),
                            from,
                            to,
                            !workspace.capabilities().managesServers());
                    return new NewWorkflow.Reshard(keyspace.getValue(), Form.name(name), from, to);
                })
                .ifPresent(onEntered);
    }

    /** The shards that wait for rows and those that they overlap, or else a split of the first shard. */
    private static void suggest(Keyspace keyspace, TextField sources, TextField targets) {
        List<String> waiting = keyspace.shards().stream()
                .filter(shard -> !shard.serving())
                .map(Shard::name)
                .toList();
        Stream<String> serving = keyspace.servingShards().stream().map(Shard::name);
        List<String> from = waiting.isEmpty()
                ? serving.limit(1).toList()
                : serving.filter(shard -> ReshardLayout.overlaps(shard, waiting))
                        .toList();
        sources.setText(String.join(", ", from));
        targets.setText(String.join(
                ", ", waiting.isEmpty() && !from.isEmpty() ? ReshardLayout.halves(from.getFirst()) : waiting));
    }

    void moveTables() {
        Form form = new Form(anchor, "Move tables");
        String chosen = workspace.keyspaceProperty().get();
        ComboBox<String> source = keyspaceChoice(form, "source-keyspace", "From keyspace", chosen);
        ListView<String> tables = form.several("move-tables", "Tables", List.of());
        ComboBox<String> target = keyspaceChoice(
                form,
                "workflow-keyspace",
                "To keyspace",
                workspace.keyspaceNames().stream()
                        .filter(other -> !other.equals(chosen))
                        .findFirst()
                        .orElse(chosen));
        TextField name = form.text("workflow-name", "Workflow name", "move");
        offerTables(
                source,
                found -> tables.getItems()
                        .setAll(found.stream().map(TableDefinition::name).toList()));
        form.explain(
                () -> "Hold Ctrl or Shift to choose several tables. A sharded target needs them in its VSchema first.");
        form.ask(() -> {
                    Form.require(
                            !source.getValue().equals(target.getValue()), "Choose another keyspace to move them to.");
                    List<String> moved = List.copyOf(tables.getSelectionModel().getSelectedItems());
                    Form.require(!moved.isEmpty(), "");
                    return new NewWorkflow.MoveTables(target.getValue(), Form.name(name), source.getValue(), moved);
                })
                .ifPresent(onEntered);
    }

    void lookupVindex() {
        Form form = new Form(anchor, "Backfill a lookup vindex");
        String chosen = workspace.keyspaceProperty().get();
        ComboBox<String> source = keyspaceChoice(form, "source-keyspace", "Keyspace", chosen);
        ComboBox<TableDefinition> table = form.choice("lookup-table", "Table", List.of(), TableDefinition::name);
        ComboBox<String> column = form.choice("lookup-column", "Column", List.of(), each -> each);
        CheckBox unique = form.check("lookup-unique", "Each value is in one row at most", false);
        TextField name = form.text("workflow-name", "Vindex name", "");
        ComboBox<String> target = keyspaceChoice(form, "workflow-keyspace", "Its table goes in", chosen);
        table.valueProperty().subscribe(owner -> Form.offer(column, owner == null ? List.of() : owner.columns()));
        column.valueProperty()
                .subscribe(each -> name.setText(
                        each == null || table.getValue() == null
                                ? ""
                                : table.getValue().name() + "_" + each + "_lookup"));
        offerTables(source, found -> Form.offer(table, found));
        form.explain(() -> "A lookup vindex lets a query on this column go to the right shards rather than to all.");
        form.ask(() -> new NewWorkflow.LookupVindex(
                        target.getValue(),
                        Form.name(name),
                        new NewWorkflow.Column(
                                source.getValue(), Form.chosen(table).name(), Form.chosen(column)),
                        unique.isSelected()))
                .ifPresent(onEntered);
    }

    /** Reads the tables of whichever keyspace is chosen. */
    private void offerTables(ComboBox<String> keyspace, Consumer<List<TableDefinition>> offer) {
        BackgroundTask reading = workspace.tasks().newTask();
        keyspace.valueProperty().subscribe(name -> {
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
