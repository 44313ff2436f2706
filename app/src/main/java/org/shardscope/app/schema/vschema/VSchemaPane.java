package org.shardscope.app.schema.vschema;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import javafx.scene.Node;
import javafx.scene.layout.StackPane;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;

/** The VSchema tab. Each keyspace has its own editor, so choosing another loses no edit. */
public final class VSchemaPane implements AdminPane {
    private final AdminWorkspace workspace;
    private final Map<String, VSchemaEditor> editors = new TreeMap<>();
    private final StackPane root = new StackPane();

    public VSchemaPane(AdminWorkspace workspace) {
        this.workspace = workspace;
        workspace
                .keyspaceProperty()
                .subscribe(_ -> chosen().ifPresent(editor -> root.getChildren().setAll(editor.view())));
    }

    private Optional<VSchemaEditor> chosen() {
        return Optional.of(workspace.keyspaceProperty().get())
                .filter(name -> !name.isEmpty())
                .map(name -> editors.computeIfAbsent(name, _ -> new VSchemaEditor(workspace, name)));
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void tick() {
        chosen().ifPresent(editor -> editor.model().tick());
    }

    @Override
    public Optional<String> unsavedWork() {
        return editors.entrySet().stream()
                .filter(editor -> editor.getValue().model().edited())
                .map(editor -> "Your edits of the VSchema of " + editor.getKey() + " are not applied.")
                .findFirst();
    }
}
